import type { Random } from '@driftgraph/core';
import { inSpans, type Work } from '@driftgraph/core/internal';
import type { StaticGraph } from '@driftgraph/temporal-graph';
import { costOfRow } from '@driftgraph/temporal-graph/internal';
import { contract, sumByBlock, sumOf } from './network.ts';
import { coarsen, compact, type Partition, range } from './partition.ts';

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
  /** The blocks of the visited node's neighbours. */
  readonly #found: Int32Array;
  readonly #isAwake: Uint8Array;

  constructor(graph: StaticGraph, masses: Float64Array, price: number) {
    const { nodeCount } = graph;
    this.#graph = graph;
    this.#masses = masses;
    this.#price = price;
    this.#labels = range(nodeCount);
    this.#blocks = new Float32Array(2 * nodeCount);
    for (let node = 0; node < nodeCount; node++) this.#blocks[2 * node] = masses[node];
    this.#found = new Int32Array(nodeCount);
    this.#isAwake = new Uint8Array(nodeCount).fill(1);
  }

  *run(random: Random): Work<Partition> {
    const { nodeCount } = this.#graph;
    const length = Math.ceil(nodeCount / RUNS);
    const runs = random.shuffle(range(Math.ceil(nodeCount / length)));
    let moves = 1;
    const visit = (first: number, end: number) => {
      moves += this.#visitRuns(runs.subarray(first, end), length);
    };
    for (let sweep = 0; sweep < MOST_SWEEPS && moves > 0; sweep++) {
      moves = 0;
      yield* inSpans(runs.length, visit, length * costOfRow(this.#graph));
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
    const isAwake = this.#isAwake;
    const first = offsets[node];
    const length = offsets[node + 1] - first;
    const found = this.#found;
    // Loops with nothing else in them let the processor wait for many reads together.
    for (let i = 0; i < length; i++) found[i] = labels[neighbours[first + i]];
    for (let i = 0; i < length; i++) blocks[2 * found[i] + 1] += weights[first + i];
    const own = labels[node];
    const mass = this.#masses[node];
    const price = this.#price * mass;
    let best = own;
    let highest = blocks[2 * own + 1] - price * (blocks[2 * own] - mass);
    for (let i = 0; i < length; i++) {
      const block = found[i];
      // A block that comes up again has no weight left, and so cannot win.
      const gain = blocks[2 * block + 1] - price * blocks[2 * block];
      blocks[2 * block + 1] = 0;
      if (gain <= highest) continue;
      best = block;
      highest = gain;
    }
    isAwake[node] = 0;
    if (best === own) return false;
    blocks[2 * own] -= mass;
    blocks[2 * best] += mass;
    labels[node] = best;
    for (let i = 0; i < length; i++) isAwake[neighbours[first + i]] |= +(found[i] !== best);
    return true;
  }
}

/** Louvain's first round, in each of a network's parts as if it were alone. */
export function firstGroups(pairs: StaticGraph, parts: Partition, random: Random): Work<Partition> {
  const scales = sumByBlock(pairs.degrees, parts).map((volume) => (volume || 1) ** -0.5);
  const masses = new Float64Array(pairs.nodeCount);
  for (let node = 0; node < masses.length; node++) {
    masses[node] = pairs.degrees[node] * scales[parts.labels[node]];
  }
  return new ModularityMoves(pairs, masses, 1).run(random);
}

/**
 * The Louvain method (Blondel et al., 2008), which may go on from the groups of its first round.
 * It only proposes: the block model's score decides.
 */
export function* louvain(
  pairs: StaticGraph,
  resolution: number,
  random: Random,
  first?: Partition,
): Work<Partition> {
  let [graph, masses] = [pairs, pairs.degrees];
  const price = resolution / sumOf(masses);
  let groups = first ?? (yield* new ModularityMoves(graph, masses, price).run(random));
  let partition = groups;
  while (groups.count < graph.nodeCount) {
    [graph, masses] = [yield* contract(graph, groups), sumByBlock(masses, groups)];
    groups = yield* new ModularityMoves(graph, masses, price).run(random);
    partition = coarsen(partition, groups);
  }
  return partition;
}
