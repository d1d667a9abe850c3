import { lookUp, type Partition } from '../blocks/partition.ts';
import { countFlows } from './flows.ts';

/**
 * An id for each block of `after`: that of the block of `before` with which it shares the most nodes,
 * unless a larger overlap has claimed it. The other blocks get ids that were never used.
 */
export function idsFor(before: Partition, after: Partition): Partition {
  const ids = new Int32Array(after.count).fill(-1);
  const isTaken = new Uint8Array(before.count);
  for (const { from, to } of countFlows(before.labels, after.labels).sort(
    (a, b) => b.nodes - a.nodes,
  )) {
    if (isTaken[from] || ids[to] >= 0) continue;
    isTaken[from] = 1;
    ids[to] = from;
  }
  let { count } = before;
  for (const block of after.labels) if (block >= 0 && ids[block] < 0) ids[block] = count++;
  return { labels: ids, count };
}

export function keepIds(before: Partition, after: Partition): Partition {
  const ids = idsFor(before, after);
  return { labels: lookUp(ids.labels, after.labels), count: ids.count };
}
