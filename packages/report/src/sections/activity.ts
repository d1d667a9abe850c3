import type { Analysis } from '../analysis/analyse.ts';
import { countOf, formatShare } from '../format.ts';
import { html } from '../markup.ts';
import { chartSection, FULL_WIDTH, type Section } from './parts.ts';

const MOST_IN_GRID = 48;

export const sum = (values: ArrayLike<number>): number =>
  Array.from(values).reduce((total, value) => total + value, 0);

export function activitySection({ periods, within, dates, graph }: Analysis): Section {
  const x = periods.map(({ start }) => start);
  const between = periods.map(({ firstEvent, endEvent }, i) => endEvent - firstEvent - within[i]);
  const isFlat = periods.length === 1;
  const section = chartSection(
    {
      kind: isFlat ? 'bar' : 'area',
      title: 'Activity over time',
      note: `${formatShare(sum(within) / graph.times.length)} of all events stay within a cluster.`,
      x: { dates },
      y: { label: 'Events' },
      categories: isFlat ? [periods[0].name] : undefined,
      series: [
        { name: 'Within a cluster', x: isFlat ? undefined : x, y: within },
        { name: 'Between clusters (on top)', x: isFlat ? undefined : x, y: between },
      ],
    },
    false,
  );
  return { ...section, body: html`<div id="activity">${section.body}</div>` };
}

export function contactSection({ shown }: Analysis): Section | undefined {
  if (shown.length < 2) return undefined;
  const slots = [...shown.keys()]
    .sort((a, b) => shown[b].size - shown[a].size)
    .slice(0, MOST_IN_GRID)
    .sort((a, b) => a - b);
  const [margin, width] = [28, Math.min(140, (FULL_WIDTH - 28) / slots.length)];
  const height = Math.max(13, Math.min(28, 420 / slots.length));
  const rows = slots.map((slot, row) => {
    const { id, contacts, within, between } = shown[slot];
    const total = sum(within) + sum(between);
    const y = 18 + row * height;
    const cells = slots.map((other, column) => {
      const [x, share] = [margin + column * width, contacts[other] / total];
      if (!(share > 0)) return undefined;
      const tip = `${id} with ${shown[other].id}: ${countOf(contacts[other] / (other === slot ? 2 : 1), 'event')}, ${formatShare(share)}`;
      return html`<rect x="${x}" y="${y}" width="${width - 1}" height="${height - 1}" rx="2" opacity="${Math.sqrt(share).toFixed(2)}"><title>${tip}</title></rect>${
        width > 36 &&
        share >= 0.005 &&
        html`<text class="${share > 0.45 ? 'inverse' : 'ink'}" x="${x + width / 2}" y="${y + height / 2 + 4}">${formatShare(share)}</text>`
      }`;
    });
    return html`<text x="${margin + (row + 0.5) * width}" y="11">${id}</text><g data-cluster="${id}"><text x="12" y="${y + height / 2 + 4}">${id}</text>${cells}</g>`;
  });
  const cut = shown.length > slots.length ? ` These are the ${slots.length} largest.` : '';
  return {
    title: 'Who meets whom',
    note: `Each row shows where one cluster’s members find their partners.${cut}`,
    body: html`<svg class="chart grid" role="img" aria-label="Events between each two clusters" viewBox="0 0 ${FULL_WIDTH} ${18 + slots.length * height}">${rows}</svg>`,
  };
}
