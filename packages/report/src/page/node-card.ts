import { chip } from '../buttons.ts';
import { countOf } from '../format.ts';
import { html, type Markup } from '../markup.ts';
import { colourClass } from '../palette.ts';
import { type Nodes, pathOf } from './nodes.ts';

/** Stretches of one cluster. Periods without the node do not break a stretch. */
function staysOf(path: Int32Array) {
  const stays: { cluster: number; first: number; last: number }[] = [];
  path.forEach((cluster, period) => {
    const stay = stays.at(-1);
    if (stay?.cluster === cluster) stay.last = period;
    else if (cluster >= 0) stays.push({ cluster, first: period, last: period });
  });
  return stays;
}

export function nodeCard(nodes: Nodes, node: number): Markup {
  const { ids, home, eventCounts, confidence, periods, isTimeline } = nodes;
  const path = pathOf(nodes, node);
  const stays = staysOf(path);
  const facts = [countOf(eventCounts[node], 'event')];
  if (isTimeline) facts.push(countOf(Math.max(0, stays.length - 1), 'change'));
  if (confidence) facts.push(`${confidence[node]}% confidence`);
  const cells = Array.from(
    path,
    (cluster, period) =>
      cluster >= 0 &&
      html`<rect class="${colourClass(cluster)}" x="${period}" width="1" height="1"><title>${periods[period]}: cluster ${cluster}</title></rect>`,
  );
  const lines = stays.map(({ cluster, first, last }) => {
    const span = isTimeline
      ? html`window${last > first ? html`s ${first}–${last}` : html` ${first}`} <span class="quiet">from ${periods[first]}</span>`
      : html`${periods[first]}${last > first && html` to ${periods[last]}`}`;
    return html`<li>${chip(cluster)} ${span}</li>`;
  });
  return html`<h3>${ids[node]}</h3><p>${!isTimeline && chip(home[node])} ${facts.join(' · ')}</p>
<p class="note">${isTimeline ? 'Its path' : 'The cluster that it met most, over time'}</p>
<svg class="strip" viewBox="0 0 ${path.length} 1" preserveAspectRatio="none">${cells}</svg><ol>${lines}</ol>`;
}

/** An SVG path through the node's bars in the flow diagram. */
export function trailThrough(flow: Element, path: Int32Array): string {
  const points = [...flow.querySelectorAll<SVGRectElement>('rect[data-window]')]
    .filter((bar) => path[Number(bar.dataset.window)] === Number(bar.parentElement?.dataset.pick))
    .map((bar) => bar.getBBox())
    .map(({ x, y, width, height }) => ({ x: x + width / 2, y: y + height / 2 }));
  const curves = points.map(({ x, y }, i) => {
    const from = points[i - 1];
    if (!from) return `M${x} ${y}h0`;
    const middle = (from.x + x) / 2;
    return `C${middle} ${from.y} ${middle} ${y} ${x} ${y}`;
  });
  return curves.join('');
}
