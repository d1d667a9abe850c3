import type { Random } from '@driftgraph/core';
import type { StaticGraph } from '@driftgraph/temporal-graph';
import { contract, sumByBlock, sumOf } from './network.ts';
import { coarsen, compact, type Partition, range } from './partition.ts';
import { NODES_BETWEEN_PAUSES, type Work } from './work.ts';

/** Later sweeps only shift borders, which the block model settles better. */
const MOST_SWEEPS = 8;
/** Nodes are visited in this many shuffled runs. Within a run they are neighbours in memory. */
const RUNS = 4096;

/** Moves single nodes, each from a block of its own, while modularity rises. */
class ModularityMoves {
  readonly #graph: StaticGraph;
  /** The degrees, with any ties inside a node. */
  readonly #masses: Float64Array;
  readonly #price: number;
  readonly #labels: Int32Array;
  /** For each block, side by side: its volume, and the visited node's weight into it. */
  readonly #blocks: Float32Array;
  readonly #met: Int32Array;
  readonly #isAwake: Uint8Array;

  constructor(graph: StaticGraph, masses: Float64Array, resolution: number) {
    const { nodeCount } = graph;
    this.#graph = graph;
    this.#masses = masses;
    this.#price = resolution / sumOf(masses);
    this.#labels = range(nodeCount);
    this.#blocks = new Float32Array(2 * nodeCount);
    for (let node = 0; node < nodeCount; node++) this.#blocks[2 * node] = masses[node];
    this.#met = new Int32Array(nodeCount + 1);
    this.#isAwake = new Uint8Array(nodeCount).fill(1);
  }

  *run(random: Random): Work<Partition> {
    const { nodeCount } = this.#graph;
    const length = Math.ceil(nodeCount / RUNS);
    const runs = random.shuffle(range(Math.ceil(nodeCount / length)));
    const runsBetweenPauses = Math.ceil(NODES_BETWEEN_PAUSES / length);
    for (let sweep = 0, moves = 1; sweep < MOST_SWEEPS && moves > 0; sweep++) {
      moves = 0;
      for (let first = 0; first < runs.length; first += runsBetweenPauses) {
        if (first > 0) yield;
        moves += this.#visitRuns(runs.subarray(first, first + runsBetweenPauses), length);
      }
    }
    return compact(this.#labels);
  }

  #visitRuns(runs: Int32Array, length: number): number {
    let moves = 0;
    for (let i = 0; i < runs.length; i++) {
      const end = Math.min((runs[i] + 1) * length, this.#labels.length);
      for (let node = runs[i] * length; node < end; node++)
        if (this.#isAwake[node] && this.#move(node)) moves++;
    }
    return moves;
  }

  #move(node: number): boolean {
    const { offsets, neighbours, weights } = this.#graph;
    const labels = this.#labels;
    const blocks = this.#blocks;
    const met = this.#met;
    const isAwake = this.#isAwake;
    const end = offsets[node + 1];
    let count = 0;
    for (let entry = offsets[node]; entry < end; entry++) {
      const block = labels[neighbours[entry]];
      const weight = blocks[2 * block + 1];
      met[count] = block;
      count += +(weight === 0);
      blocks[2 * block + 1] = weight + weights[entry];
    }
    const own = labels[node];
    const mass = this.#masses[node];
    const price = this.#price * mass;
    let best = own;
    let highest = blocks[2 * own + 1] - price * (blocks[2 * own] - mass);
    for (let i = 0; i < count; i++) {
      const gain = blocks[2 * met[i] + 1] - price * blocks[2 * met[i]];
      blocks[2 * met[i] + 1] = 0;
      if (gain <= highest) continue;
      best = met[i];
      highest = gain;
    }
    isAwake[node] = 0;
    if (best === own) return false;
    blocks[2 * own] -= mass;
    blocks[2 * best] += mass;
    labels[node] = best;
    for (let entry = offsets[node]; entry < end; entry++) {
      isAwake[neighbours[entry]] |= +(labels[neighbours[entry]] !== best);
    }
    return true;
  }
}

/** The Louvain method (Blondel et al., 2008). It only proposes: the block model's score decides. */
export function* louvain(pairs: StaticGraph, resolution: number, random: Random): Work<Partition> {
  let [graph, masses] = [pairs, pairs.degrees];
  let partition = { labels: range(pairs.nodeCount), count: pairs.nodeCount };
  for (;;) {
    const groups = yield* new ModularityMoves(graph, masses, resolution).run(random);
    if (groups.count === graph.nodeCount) return partition;
    partition = coarsen(partition, groups);
    [graph, masses] = [contract(graph, groups), sumByBlock(masses, groups)];
  }
}
