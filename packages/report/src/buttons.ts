import { html, type Markup } from './markup.ts';
import { clusterShape, colourClass } from './palette.ts';

/** A cluster's mark and number, as a button that highlights it throughout the page. */
export const chip = (cluster: number): Markup =>
  html`<button class="chip" data-pick="${cluster}" aria-label="Cluster ${cluster}"><svg class="${colourClass(cluster)}" viewBox="-1.4 -1.4 2.8 2.8"><path d="${clusterShape(cluster)}"/></svg>${cluster}</button>`;

/** A button that opens a node in the search panel. */
export const nodeLink = (id: string): Markup =>
  html`<button class="node" title="${id}" data-id="${JSON.stringify(id)}">${id}</button>`;
