// The page's script. Users' text reaches the document only through `html`, which escapes it.
import { nodeLink } from '../buttons.ts';
import { formatNumber } from '../format.ts';
import { html } from '../markup.ts';
import { MapView, type Selection } from './map-view.ts';
import { nodeCard, trailThrough } from './node-card.ts';
import { pathOf, unpackNodes } from './nodes.ts';
import { createSearch } from './search.ts';

const MATCHES_LISTED = 6;

const byId = <T = HTMLElement>(id: string) => document.getElementById(id) as T;
const input = byId<HTMLInputElement>('search');
const slider = byId<HTMLInputElement | null>('window');
const flow = byId<SVGElement | null>('flow');
const canvas = byId('map').firstElementChild as HTMLCanvasElement;

const nodes = await unpackNodes(JSON.parse(byId('data').textContent ?? ''));
const selection: Selection = { node: -1, cluster: -1, window: 0 };
const map = new MapView(byId('map'), nodes, selection);
const search = createSearch(nodes);

function showNode(node: number): void {
  selection.node = node;
  byId('node').innerHTML = node < 0 ? '' : nodeCard(nodes, node).text;
  if (flow)
    byId('trail').setAttribute('d', node < 0 ? '' : trailThrough(flow, pathOf(nodes, node)));
  map.draw();
}

function showMatches(): void {
  const [best = -1, ...others] = search(input.value);
  const links = others.slice(0, MATCHES_LISTED).map((node) => nodeLink(nodes.ids[node]));
  const more = others.length - links.length;
  const remark =
    best < 0 ? input.value && 'No node matches.' : more > 0 && `and ${formatNumber(more)} more`;
  byId('matches').innerHTML = html`${links}<span class="quiet">${remark}</span>`.text;
  showNode(best);
}

function openNode(id: string): void {
  input.value = id;
  byId('matches').innerHTML = '';
  showNode(nodes.ids.indexOf(id));
}

function highlight(cluster: number): void {
  selection.cluster = cluster === selection.cluster ? -1 : cluster;
  for (const element of document.querySelectorAll<HTMLElement>('[data-cluster]')) {
    const isPicked = element.dataset.cluster?.split(' ').includes(String(cluster));
    element.classList.toggle('faded', selection.cluster >= 0 && !isPicked);
  }
  map.draw();
}

function showWindow(): void {
  if (!slider) return;
  selection.window = slider.valueAsNumber;
  byId('window-name').textContent = `${selection.window} · ${nodes.periods[selection.window]}`;
  map.draw();
}

input.addEventListener('input', showMatches);
slider?.addEventListener('input', showWindow);
canvas.addEventListener('mousemove', (event) => {
  canvas.title = nodes.ids[map.nodeAt(event)] ?? '';
});
canvas.addEventListener('click', (event) => openNode(nodes.ids[map.nodeAt(event)] ?? ''));
document.addEventListener('click', ({ target }) => {
  const button = (target as Element).closest<HTMLElement>('[data-pick], [data-id]');
  const { pick, id } = button?.dataset ?? {};
  if (pick) highlight(Number(pick));
  if (id) openNode(JSON.parse(id));
});
document.addEventListener('keydown', ({ key }) => key === 'Escape' && highlight(-1));
matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => map.draw());
new ResizeObserver(() => map.draw()).observe(byId('map'));
showWindow();
showMatches();
