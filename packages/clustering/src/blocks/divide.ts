import type { Work } from '@driftgraph/core/internal';
import type { StaticGraph } from '@driftgraph/temporal-graph';
import type { Subnetworks } from './network.ts';
import { membersOf, nodesOf, type Partition, scatter } from './partition.ts';

/** Two blocks, each with a tie inside. */
export const FEWEST_TO_DIVIDE = 4;

/** Gives the pieces of a block, or declines. */
export type Search = (part: StaticGraph, nodes: Int32Array) => Work<Partition | undefined>;

/** The partition in which each node has this piece of its block. A block's first piece keeps its number. */
export function withPieces({ labels, count }: Partition, pieces: Int32Array): Partition {
  const extras = new Int32Array(count);
  for (let node = 0; node < labels.length; node++) {
    extras[labels[node]] = Math.max(extras[labels[node]], pieces[node]);
  }
  const firsts = new Int32Array(count + 1).fill(count);
  for (let block = 0; block < count; block++) firsts[block + 1] = firsts[block] + extras[block];
  const divided = labels.slice();
  for (let node = 0; node < labels.length; node++) {
    if (pieces[node] > 0) divided[node] = firsts[labels[node]] + pieces[node] - 1;
  }
  return { labels: divided, count: firsts[count] };
}

/** Divides each block by a search among its own nodes. */
export function* divide(
  subnetwork: Subnetworks,
  partition: Partition,
  search: Search,
  isWanted: (nodes: Int32Array, block: number) => boolean = (nodes) =>
    nodes.length >= FEWEST_TO_DIVIDE,
): Work<Partition> {
  const members = membersOf(partition);
  yield partition.labels.length;
  const pieces = new Int32Array(partition.labels.length);
  for (let block = 0; block < partition.count; block++) {
    const nodes = nodesOf(members, block);
    const found = isWanted(nodes, block) && (yield* search(yield* subnetwork(nodes), nodes));
    if (found) scatter(found.labels, nodes, pieces);
  }
  yield partition.labels.length;
  return withPieces(partition, pieces);
}
