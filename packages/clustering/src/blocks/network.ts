import type { StaticGraph } from '@driftgraph/temporal-graph';
import { membersOf, type Partition } from './partition.ts';
import { Tally } from './tally.ts';

/** Returns a function that gives the network among some nodes, which are listed in rising order. */
export function subnetworksOf(network: StaticGraph): (nodes: Int32Array) => StaticGraph {
  const places = new Int32Array(network.nodeCount).fill(-1);
  return (nodes) => {
    const nodeCount = nodes.length;
    if (nodeCount === network.nodeCount) return network;
    let room = 0;
    for (let i = 0; i < nodeCount; i++) {
      places[nodes[i]] = i;
      room += network.offsets[nodes[i] + 1] - network.offsets[nodes[i]];
    }
    const offsets = new Int32Array(nodeCount + 1);
    const neighbours = new Int32Array(room);
    const weights = new Float32Array(room);
    const degrees = new Float64Array(nodeCount);
    for (let i = 0, kept = 0; i < nodeCount; i++) {
      const end = network.offsets[nodes[i] + 1];
      let degree = 0;
      for (let entry = network.offsets[nodes[i]]; entry < end; entry++) {
        const place = places[network.neighbours[entry]];
        // Without a branch, which no processor could predict.
        const isKept = +(place >= 0);
        neighbours[kept] = place;
        weights[kept] = network.weights[entry];
        degree += isKept * network.weights[entry];
        kept += isKept;
      }
      degrees[i] = degree;
      offsets[i + 1] = kept;
    }
    for (let i = 0; i < nodeCount; i++) places[nodes[i]] = -1;
    return { nodeCount, offsets, neighbours, weights, degrees };
  };
}

/** The network whose nodes are the blocks. Ties inside a block are left out. */
export function contract(graph: StaticGraph, partition: Partition): StaticGraph {
  const { labels, count } = partition;
  const { starts, nodes } = membersOf(partition);
  const room = Math.min(graph.offsets[graph.nodeCount], count * count);
  const offsets = new Int32Array(count + 1);
  const neighbours = new Int32Array(room);
  const weights = new Float32Array(room);
  const degrees = new Float64Array(count);
  const tally = new Tally(count);
  for (let block = 0, entry = 0; block < count; block++) {
    for (let i = starts[block]; i < starts[block + 1]; i++) tally.addTies(graph, nodes[i], labels);
    for (let i = 0; i < tally.count; i++) {
      const other = tally.blocks[i];
      if (other === block) continue;
      neighbours[entry] = other;
      weights[entry] = tally.sums[other];
      degrees[block] += weights[entry++];
    }
    offsets[block + 1] = entry;
    tally.clear();
  }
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
export function reweigh(pairs: StaticGraph, weightOf: (weight: number) => number): StaticGraph {
  const { nodeCount, offsets } = pairs;
  const weights = pairs.weights.map(weightOf);
  const degrees = new Float64Array(nodeCount);
  for (let node = 0; node < nodeCount; node++) {
    for (let entry = offsets[node]; entry < offsets[node + 1]; entry++)
      degrees[node] += weights[entry];
  }
  return { ...pairs, weights, degrees };
}
