import type { StaticGraph } from '@driftgraph/temporal-graph';
import type { Partition } from './partition.ts';
import { Tally } from './tally.ts';

/**
 * Gives each node that has the label −1 that of the neighbours it is most tied to, outwards from the
 * labelled nodes. Each group with no path to those becomes a new block. With `homes`, ties count
 * only within a home.
 */
export function placeNewcomers(
  network: StaticGraph,
  given: Partition,
  homes?: Int32Array,
): Partition {
  const { nodeCount, offsets, neighbours, weights } = network;
  const labels = given.labels.slice();
  const waiting: number[] = [];
  for (let node = 0; node < nodeCount; node++) if (labels[node] < 0) waiting.push(node);
  const tally = new Tally(given.count + waiting.length);
  const spread = (queue: number[]) => {
    for (const node of queue) {
      if (labels[node] >= 0) continue;
      const unplaced: number[] = [];
      for (let entry = offsets[node]; entry < offsets[node + 1]; entry++) {
        const other = neighbours[entry];
        if (homes && homes[other] !== homes[node]) continue;
        if (labels[other] < 0) unplaced.push(other);
        else tally.add(labels[other], weights[entry]);
      }
      if (tally.count === 0) continue;
      labels[node] = tally.heaviest();
      tally.clear();
      for (const other of unplaced) queue.push(other);
    }
  };
  spread([...waiting]);
  let { count } = given;
  for (const node of waiting) {
    if (labels[node] >= 0) continue;
    labels[node] = count++;
    spread([...neighbours.subarray(offsets[node], offsets[node + 1])]);
  }
  return { labels, count };
}
