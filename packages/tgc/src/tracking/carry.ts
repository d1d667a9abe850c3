import { clusterSizes, countFlows } from '@driftgraph/clustering';

/**
 * Gives a cluster, in place, to each listed node about which there is no news: the one to which
 * most of its cluster in `before` went, or else the largest. With `keepsSilent`, a cluster with no
 * news at all lives on, while there are fewer than that many.
 */
export function carryOver(
  partition: Int32Array,
  before: Int32Array | undefined,
  isListed: (node: number) => boolean,
  keepsSilent = 0,
): Int32Array {
  const sizes = clusterSizes(partition);
  const largest = sizes.reduce((best, size, id) => (size > sizes[best] ? id : best), 0);
  const flows = before ? countFlows(before, partition).sort((a, b) => a.nodes - b.nodes) : [];
  const successors = new Map(flows.map(({ from, to }) => [from, to]));
  let room = keepsSilent - (sizes.filter(Boolean).length || 1);
  let unused = sizes.length || 1;
  for (let node = 0; node < partition.length; node++) {
    if (partition[node] >= 0 || !isListed(node)) continue;
    const earlier = before?.[node] ?? -1;
    if (earlier >= 0 && !successors.has(earlier) && room-- > 0) successors.set(earlier, unused++);
    partition[node] = successors.get(earlier) ?? largest;
  }
  return partition;
}
