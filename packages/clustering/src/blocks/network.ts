import { inSpans, type Work } from '@driftgraph/core/internal';
import type { StaticGraph } from '@driftgraph/temporal-graph';
import { costOfRow, inRows } from '@driftgraph/temporal-graph/internal';
import { membersOf, type Partition } from './partition.ts';
import { readAhead, Tally } from './tally.ts';

/** Whether threads can see a network. */
export const isShared = ({ offsets }: StaticGraph): boolean =>
  offsets.buffer instanceof SharedArrayBuffer;

/** Gives the network among some nodes, which are listed in rising order. It holds until the next call. */
export type Subnetworks = (nodes: Int32Array) => Work<StaticGraph>;

export function subnetworksOf(network: StaticGraph): Subnetworks {
  const { offsets: allOffsets, neighbours: allNeighbours, weights: allWeights } = network;
  /** Each node's place plus 1, or 0. Zeros cost nothing until they are written. */
  const places = new Int32Array(network.nodeCount);
  const cost = costOfRow(network);
  // New memory for each would have the collector go through the whole heap again and again.
  let [allKept, allKeptWeights] = [new Int32Array(), new Float32Array()];
  return function* (nodes) {
    const nodeCount = nodes.length;
    if (nodeCount === network.nodeCount) return network;
    let room = 0;
    for (let i = 0; i < nodeCount; i++) {
      places[nodes[i]] = i + 1;
      room += allOffsets[nodes[i] + 1] - allOffsets[nodes[i]];
    }
    const offsets = new Int32Array(nodeCount + 1);
    if (room > allKept.length)
      [allKept, allKeptWeights] = [new Int32Array(2 * room), new Float32Array(2 * room)];
    const [neighbours, weights] = [allKept, allKeptWeights];
    const degrees = new Float64Array(nodeCount);
    const [lowest, highest] = [nodes[0], nodes[nodeCount - 1]];
    const copyRows = (first: number, last: number) => {
      for (let i = first, kept = offsets[first]; i < last; i++) {
        let degree = 0;
        for (
          let entry = allOffsets[nodes[i]], end = allOffsets[nodes[i] + 1];
          entry < end;
          entry++
        ) {
          // Without a branch, which no processor could predict. A far node is not even looked up.
          const other = allNeighbours[entry];
          const isNear = +((other - lowest) >>> 0 <= highest - lowest);
          const place = places[lowest + isNear * (other - lowest)] - 1;
          const isKept = isNear & +(place >= 0);
          neighbours[kept] = place;
          weights[kept] = allWeights[entry];
          degree += isKept * allWeights[entry];
          kept += isKept;
        }
        degrees[i] = degree;
        offsets[i + 1] = kept;
      }
    };
    yield* inSpans(nodeCount, copyRows, cost);
    for (let i = 0; i < nodeCount; i++) places[nodes[i]] = 0;
    return { nodeCount, offsets, neighbours, weights, degrees };
  };
}

/**
 * The network whose nodes are the blocks. Ties inside a block are left out, and so are the rows of
 * blocks that are not wanted.
 */
export function* contract(
  graph: StaticGraph,
  partition: Partition,
  isWanted?: (block: number) => boolean,
): Work<StaticGraph> {
  const { labels, count } = partition;
  yield labels.length;
  const { starts, nodes } = membersOf(partition);
  const room = Math.min(graph.offsets[graph.nodeCount], count * count);
  const offsets = new Int32Array(count + 1);
  const neighbours = new Int32Array(room);
  const weights = new Float32Array(room);
  const degrees = new Float64Array(count);
  const tally = new Tally(count);
  const writeRow = (block: number) => {
    let entry = offsets[block];
    for (let i = 0; i < tally.count; i++) {
      const other = tally.blocks[i];
      if (other === block) continue;
      neighbours[entry] = other;
      weights[entry] = tally.sums[other];
      degrees[block] += weights[entry++];
    }
    offsets[block + 1] = entry;
    tally.clear();
  };
  let block = 0;
  yield* inRows(graph, (first, end) => {
    for (let i = first; i < end; i++) {
      while (i === starts[block + 1]) writeRow(block++);
      if (isWanted && !isWanted(block)) continue;
      readAhead(graph, labels, nodes, i);
      tally.addTies(graph, nodes[i], labels);
    }
  });
  while (block < count) writeRow(block++);
  return { nodeCount: count, offsets, neighbours, weights, degrees };
}

/** The sum of the nodes' values in each block. */
export function sumByBlock(values: Float64Array, { labels, count }: Partition): Float64Array {
  const sums = new Float64Array(count);
  for (let node = 0; node < labels.length; node++) sums[labels[node]] += values[node];
  return sums;
}

export function sumOf(values: ArrayLike<number>): number {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += values[i];
  return sum;
}

/** The same pairs with other weights. */
export function* reweigh(
  pairs: StaticGraph,
  weightOf: (weight: number) => number,
): Work<StaticGraph> {
  const { nodeCount, offsets } = pairs;
  const weights = new Float32Array(offsets[nodeCount]);
  const degrees = new Float64Array(nodeCount);
  yield* inRows(pairs, (first, end) => {
    for (let node = first; node < end; node++) {
      for (let entry = offsets[node]; entry < offsets[node + 1]; entry++) {
        weights[entry] = weightOf(pairs.weights[entry]);
        degrees[node] += weights[entry];
      }
    }
  });
  return { ...pairs, weights, degrees };
}
