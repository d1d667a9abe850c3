import { clusterSizes, countFlows, type Flow } from '@driftgraph/clustering';
import type { Analysis } from '../analysis/analyse.ts';
import { countOf } from '../format.ts';
import { html } from '../markup.ts';
import { colourClass } from '../palette.ts';
import { FULL_WIDTH, type Section } from './parts.ts';

const MOST_COLUMNS = 40;
const MOST_CROSSINGS = 1200;
const [SIDE, BAR, GAP, AXIS] = [26, 6, 5, 40];

/** Chains clusters end to end, the heaviest exchange first, so that large flows stay short. */
function stackingOrder(ids: number[], flows: Flow[]): number[] {
  const chainOf = new Map(ids.map((id) => [id, [id]]));
  for (const { from, to } of flows.toSorted((a, b) => b.nodes - a.nodes)) {
    const [upper = [], lower = []] = [chainOf.get(from), chainOf.get(to)];
    if (upper === lower) continue;
    if (2 * upper.indexOf(from) < upper.length - 1) upper.reverse();
    if (2 * lower.indexOf(to) > lower.length - 1) lower.reverse();
    upper.push(...lower);
    for (const id of lower) chainOf.set(id, upper);
  }
  return [...new Set(chainOf.values())].flat();
}

function layOut({ periods, shown, slotOf }: Analysis) {
  const busy = [...periods.keys()].filter((i) => periods[i].endEvent > periods[i].firstEvent);
  const count = Math.min(busy.length, MOST_COLUMNS);
  const windows = Array.from(
    { length: count },
    (_, i) => busy[Math.round((i * (busy.length - 1)) / (count - 1 || 1))],
  );
  const partitions = windows.map((window) => periods[window].assignments);
  const flows = partitions
    .slice(1)
    .map((after, i) => countFlows(partitions[i], after))
    .map((step) => step.filter(({ from, to }) => slotOf[from] >= 0 && slotOf[to] >= 0));
  const order = stackingOrder(
    shown.map(({ id }) => id),
    flows.flat(),
  );
  const stacks = partitions.map(clusterSizes).map((sizes) => {
    const ids = order.filter((id) => sizes[id] > 0);
    return { ids, sizes, total: ids.reduce((total, id) => total + sizes[id], 0) };
  });
  const tallest = Math.max(...stacks.map(({ ids }) => ids.length));
  const height = Math.max(380, 17 * tallest);
  const perNode = (height - GAP * tallest) / Math.max(1, ...stacks.map(({ total }) => total));
  const columns = stacks.map(({ ids, sizes, total }, i) => {
    const tops: number[] = [];
    let y = (height - total * perNode - GAP * (ids.length - 1)) / 2;
    for (const id of ids) {
      tops[id] = y;
      y += sizes[id] * perNode + GAP;
    }
    const x = SIDE + ((FULL_WIDTH - 2 * SIDE - BAR) * i) / (count - 1 || 1);
    return { window: windows[i], ids, sizes, tops, x };
  });
  return { columns, flows, height, perNode, isThinned: busy.length > count };
}

function drawRibbons({ columns, flows, perNode }: ReturnType<typeof layOut>) {
  const crossings = flows.flat().filter(({ from, to }) => from !== to);
  const drawn = new Set(crossings.sort((a, b) => b.nodes - a.nodes).slice(0, MOST_CROSSINGS));
  return flows.map((step, i) => {
    const [left, right] = [columns[i], columns[i + 1]];
    const [leaving, arriving] = [left.tops.slice(), right.tops.slice()];
    step.sort(
      (a, b) => left.tops[a.from] - left.tops[b.from] || right.tops[a.to] - right.tops[b.to],
    );
    return step.map((flow) => {
      const { from, to, nodes, fromTotal, toTotal } = flow;
      const thickness = nodes * perNode;
      const [x0, x1, y0, y1] = [left.x + BAR, right.x, leaving[from], arriving[to]];
      leaving[from] += thickness;
      arriving[to] += thickness;
      if (from !== to && !drawn.has(flow)) return undefined;
      const [middle, width] = [(x0 + x1) / 2, Math.max(0.6, thickness)];
      const isMajor = 4 * nodes > Math.min(fromTotal, toTotal);
      const tip = `${countOf(nodes, 'node')} ${from === to ? `in ${from}` : `from ${from} to ${to}`}`;
      return html`<path class="${colourClass(from)} ${isMajor ? 'major' : 'minor'}" data-cluster="${from} ${to}" d="M${x0} ${y0}C${middle} ${y0} ${middle} ${y1} ${x1} ${y1}v${width}C${middle} ${y1 + width} ${middle} ${y0 + width} ${x0} ${y0 + width}z"><title>${tip}</title></path>`;
    });
  });
}

export function flowSection(analysis: Analysis): Section {
  const { periods } = analysis;
  const layout = layOut(analysis);
  const { columns, height, perNode } = layout;
  const bars = columns.map(({ window, ids, sizes, tops, x }, i) =>
    ids.map((id) => {
      const thickness = Math.max(1, sizes[id] * perNode);
      const label = (at: number, anchor: string) =>
        html`<text class="halo" x="${at}" y="${tops[id] + thickness / 2 + 4}" text-anchor="${anchor}">${id}</text>`;
      return html`<g class="${colourClass(id)}" data-cluster="${id}" data-pick="${id}"><rect data-window="${window}" x="${x}" y="${tops[id]}" width="${BAR}" height="${thickness}" rx="1"><title>Cluster ${id} in window ${window}: ${countOf(sizes[id], 'node')}</title></rect>${
        !columns[i - 1]?.sizes[id] && (i === 0 || thickness > 6) && label(x - 4, 'end')
      }${i === columns.length - 1 && label(x + BAR + 4, 'start')}</g>`;
    }),
  );
  const spacing = (FULL_WIDTH - 2 * SIDE) / Math.max(1, columns.length - 1);
  const nameWidth = 7 * Math.max(...columns.map(({ window }) => periods[window].name.length));
  const nameEvery = Math.ceil((1.4 * nameWidth + 8) / spacing);
  const numberEvery = Math.ceil((7 * String(periods.length).length + 5) / spacing);
  const axis = columns.map(({ window, x }, i) => {
    const nameAt = Math.max(nameWidth / 2, Math.min(x + BAR / 2, FULL_WIDTH - nameWidth / 2));
    return html`${i % numberEvery === 0 && html`<text class="ink" x="${x + BAR / 2}" y="${height + 16}">${window}</text>`}${
      i % nameEvery === 0 &&
      html`<text x="${nameAt}" y="${height + 33}">${periods[window].name}</text>`
    }`;
  });
  const omitted = layout.isThinned
    ? ` ${columns.length} of the ${periods.length} windows are drawn.`
    : columns.length < periods.length && ' Windows without events are left out.';
  return {
    title: 'Flow between windows',
    note: `A bar is a cluster in one window, and ribbons carry its nodes to the next.${omitted || ''}`,
    body: html`<svg id="flow" class="chart" role="img" aria-label="Flow of nodes between clusters" viewBox="0 0 ${FULL_WIDTH} ${height + AXIS}"><g>${drawRibbons(layout)}</g>${bars}<g text-anchor="middle">${axis}</g><path id="trail"/></svg>`,
  };
}
