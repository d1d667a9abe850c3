// In a large graph, the time goes into waiting for memory. So the nodes are numbered anew, with each
// part, and each of Louvain's first groups, in one stretch. Most of a node's neighbours are then near it.
import { type Matrix, type Random, selectRows } from '@driftgraph/core';
import type { Work } from '@driftgraph/core/internal';
import type { Arena } from '@driftgraph/kernels/internal';
import type { StaticGraph } from '@driftgraph/temporal-graph';
import { findComponents } from '@driftgraph/temporal-graph/internal';
import { firstGroups } from './louvain.ts';
import { type Subnetworks, subnetworksOf } from './network.ts';
import {
  coarsen,
  membersOf,
  numberBySize,
  type Partition,
  parentsOf,
  range,
  scatter,
  sizesOf,
} from './partition.ts';
import { renumber } from './renumber.ts';

export interface Arrangement {
  readonly network: StaticGraph;
  /** The connected components, the largest first. No community spans two. */
  readonly parts: Partition;
  readonly groups: Partition;
  /** The graph's node at each place in the network, and each node's place. */
  readonly order: Int32Array;
  readonly places: Int32Array;
}

export function* partsOf(network: StaticGraph): Work<Partition> {
  return numberBySize(yield* findComponents(network));
}

const inverse = (order: Int32Array) =>
  scatter(range(order.length), order, new Int32Array(order.length));

/** The network lives in the arena. */
export function* arrange(
  arena: Arena,
  pairs: StaticGraph,
  { random, threads }: { random: Random; threads?: number },
): Work<Arrangement> {
  const parts = yield* partsOf(pairs);
  yield;
  const found = yield* firstGroups(pairs, parts, random, threads);
  yield;
  const byPart = inverse(membersOf(parentsOf(found, parts)).nodes);
  const groups = coarsen(found, { labels: byPart, count: found.count });
  yield;
  const order = membersOf(groups).nodes;
  yield;
  const places = inverse(order);
  yield;
  const network = yield* renumber(arena, pairs, order, places, threads);
  // In their new order, the labels are sorted.
  const arranged = (partition: Partition) => {
    const labels = new Int32Array(order.length);
    let start = 0;
    sizesOf(partition).forEach((size, block) => {
      labels.fill(block, start, start + size);
      start += size;
    });
    return { labels, count: partition.count };
  };
  const result = { network, parts: arranged(parts), groups: arranged(groups), order, places };
  yield;
  return result;
}

/** Whether nodes in rising order are the first ones, as those of the largest part are once arranged. */
const areFirst = (nodes: Int32Array) => nodes[nodes.length - 1] === nodes.length - 1;

/** As `subnetworksOf`, for nodes that make up whole parts. The first need no copy. */
export function partNetworksOf(network: StaticGraph): Subnetworks {
  const subnetwork = subnetworksOf(network);
  return function* (nodes) {
    const nodeCount = nodes.length;
    if (nodeCount === network.nodeCount || !areFirst(nodes)) return yield* subnetwork(nodes);
    return { ...network, nodeCount, degrees: network.degrees.subarray(0, nodeCount) };
  };
}

/** The rows of nodes in rising order, which must not be changed. The first need no copy. */
export function rowsOf(matrix: Matrix, nodes: Int32Array): Matrix {
  if (!areFirst(nodes)) return selectRows(matrix, nodes);
  const { columns, data } = matrix;
  return { rows: nodes.length, columns, data: data.subarray(0, nodes.length * columns) };
}
