import type { StaticGraph } from '@driftgraph/temporal-graph';
import { subnetworksOf } from './network.ts';
import { membersOf, nodesOf, type Partition } from './partition.ts';
import type { Work } from './work.ts';

/** Two blocks, each with a tie inside. */
export const FEWEST_TO_DIVIDE = 4;

/**
 * Divides each block by a search among its own nodes, which may decline. A block's first piece
 * keeps its number.
 */
export function* divide(
  network: StaticGraph,
  partition: Partition,
  search: (part: StaticGraph, nodes: Int32Array) => Work<Partition | undefined>,
  isWanted: (nodes: Int32Array, block: number) => boolean = (nodes) =>
    nodes.length >= FEWEST_TO_DIVIDE,
): Work<Partition> {
  const members = membersOf(partition);
  const subnetwork = subnetworksOf(network);
  const labels = partition.labels.slice();
  let { count } = partition;
  for (let block = 0; block < partition.count; block++) {
    const nodes = nodesOf(members, block);
    const pieces = isWanted(nodes, block) && (yield* search(subnetwork(nodes), nodes));
    if (!pieces) continue;
    for (let i = 0; i < nodes.length; i++) {
      if (pieces.labels[i] > 0) labels[nodes[i]] = count + pieces.labels[i] - 1;
    }
    count += pieces.count - 1;
  }
  return { labels, count };
}
