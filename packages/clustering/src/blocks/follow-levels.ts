import type { StaticGraph } from '@driftgraph/temporal-graph';
import { countFlows } from '../tracking/flows.ts';
import { keepIds } from '../tracking/keep-ids.ts';
import type { Communities } from './communities.ts';
import { coarsen, type Partition } from './partition.ts';
import { placeNewcomers } from './place-newcomers.ts';

/** Each block of `finer` goes whole where most of its nodes were in `before`, or else stands alone. */
function followAbove(before: Partition, finer: Partition): Partition {
  const parents = new Int32Array(finer.count).fill(-1);
  for (const { from, to } of countFlows(
    finer.labels.subarray(0, before.labels.length),
    before.labels,
  ).sort((a, b) => a.nodes - b.nodes)) {
    parents[from] = to;
  }
  let { count } = before;
  for (const block of finer.labels) if (parents[block] < 0) parents[block] = count++;
  return coarsen(finer, { labels: parents, count });
}

/** Each block of `before` stays in the block of `coarser` that has most of it. Other nodes follow their ties. */
function followBelow(network: StaticGraph, before: Partition, coarser: Partition): Partition {
  const homes = new Int32Array(before.count);
  for (const { from, to } of countFlows(before.labels, coarser.labels).sort(
    (a, b) => a.nodes - b.nodes,
  ))
    homes[from] = to;
  const labels = coarser.labels.map((home, node) =>
    homes[before.labels[node]] === home ? before.labels[node] : -1,
  );
  return keepIds(before, placeNewcomers(network, { labels, count: before.count }, coarser.labels));
}

/** The other levels, brought in line with a chosen level that has changed, so that all stay nested. */
export function followLevels(
  network: StaticGraph,
  { levels, level }: Communities,
  chosen: Partition,
): Partition[] {
  const partitions = levels.map(({ assignments, clusterCount }) => ({
    labels: assignments,
    count: clusterCount,
  }));
  partitions[level] = chosen;
  for (let i = level - 1; i >= 0; i--)
    partitions[i] = followAbove(partitions[i], partitions[i + 1]);
  for (let i = level + 1; i < levels.length; i++)
    partitions[i] = followBelow(network, partitions[i], partitions[i - 1]);
  return partitions;
}
