import type { Analysis } from '../analysis/analyse.ts';
import { html } from '../markup.ts';
import type { Section } from './parts.ts';

export function mapSection({ changes, periods }: Analysis): Section {
  const last = periods.length - 1;
  return {
    title: 'Map',
    note: changes
      ? 'The nodes in one window. Each cluster has its own area, beside those that it meets most. Distances are only a guide.'
      : 'Each cluster has its own area, beside the clusters most like it. Nodes in doubt lean out towards their next nearest cluster. Distances are only a guide.',
    body: html`<div id="map"><canvas role="img" aria-label="Map of the nodes"></canvas></div>${
      changes &&
      html`<label class="slider">Window <input id="window" type="range" max="${last}" value="${last >> 1}"><output id="window-name"></output></label>`
    }`,
  };
}
