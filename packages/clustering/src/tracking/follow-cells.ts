import { membersOf, nodesOf } from '../blocks/partition.ts';
import type { Cells } from './cells.ts';
import type { CellFit } from './fit-cells.ts';
import { estimateTransitions } from './transitions.ts';

/**
 * For each window in turn, the cell that speaks for each node, or −1 before its first: of its cells
 * in the window, the nearest to the middle. A node moves only when it has an event, unless it goes
 * with a joint flow. The same array is filled each time.
 */
export function* followCells(
  cells: Cells,
  fit: CellFit,
  windowCount: number,
): Generator<Int32Array> {
  const { nodes, steps, clock } = cells;
  const { joint } = estimateTransitions(cells, fit);
  const arrivals = membersOf({ labels: cells.windows, count: windowCount });
  const current = new Int32Array(cells.offsets.length - 1).fill(-1);
  const joinFlows = (step: number) => {
    for (let node = 0; joint[step].size > 0 && node < current.length; node++) {
      let next = current[node] + 1;
      while (next > 0 && nodes[next] === node && steps[next] < step) next++;
      if (next === 0 || nodes[next] !== node || steps[next - 1] >= step) continue;
      if (joint[step].get(fit.labels[next - 1])?.some(({ to }) => to === fit.labels[next]))
        current[node] = next;
    }
  };
  for (let window = 0, step = 0; window < windowCount; window++) {
    for (; clock[step]?.window + +(clock[step]?.offset > 0) <= window; step++) joinFlows(step);
    for (const cell of nodesOf(arrivals, window)) {
      const hasEarlier = nodes[cell - 1] === nodes[cell] && cells.windows[cell - 1] === window;
      if (!hasEarlier || clock[steps[cell]].offset === 0)
        current[nodes[cell]] = Math.max(cell, current[nodes[cell]]);
    }
    yield current;
  }
}
