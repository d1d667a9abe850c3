import type { Random } from '@driftgraph/core';
import type { StaticGraph } from '@driftgraph/temporal-graph';
import { contract, sumByBlock, sumOf } from './network.ts';
import { NodeQueue } from './node-queue.ts';
import { coarsen, compact, type Partition, range } from './partition.ts';
import { Tally } from './tally.ts';
import { NODES_BETWEEN_PAUSES, type Work } from './work.ts';

/** Later visits only shift borders, which the block model settles better. */
const MOST_VISITS_PER_NODE = +(process.env.LV ?? 6);

/** Moves single nodes while modularity rises. `masses` are the degrees, with any ties inside a node. */
export class ModularityMoves {
  readonly #graph: StaticGraph;
  readonly #masses: Float64Array;
  readonly #labels: Int32Array;
  readonly #volumes: Float64Array;
  readonly #tally: Tally;
  readonly #queue: NodeQueue;
  readonly #price: number;

  constructor(
    graph: StaticGraph,
    masses: Float64Array,
    start: Partition,
    resolution: number,
    random: Random,
  ) {
    this.#graph = graph;
    this.#masses = masses;
    this.#labels = start.labels;
    this.#volumes = sumByBlock(masses, start);
    this.#tally = new Tally(start.count);
    this.#queue = new NodeQueue(graph.nodeCount, random.shuffle(range(graph.nodeCount)));
    this.#price = resolution / sumOf(masses);
  }

  *run(): Work<Partition> {
    let left = MOST_VISITS_PER_NODE * this.#graph.nodeCount;
    for (; left > 0 && this.#queue.length > 0; left -= NODES_BETWEEN_PAUSES) {
      this.#visit(Math.min(left, NODES_BETWEEN_PAUSES));
      if (this.#queue.length > 0) yield;
    }
    return compact(this.#labels);
  }

  #visit(visits: number): void {
    const [labels, volumes, tally, queue] = [this.#labels, this.#volumes, this.#tally, this.#queue];
    for (let visit = 0; visit < visits && queue.length > 0; visit++) {
      const node = queue.pop();
      const own = labels[node];
      const mass = this.#masses[node];
      const price = this.#price * mass;
      tally.addTies(this.#graph, node, labels);
      volumes[own] -= mass;
      let best = own;
      let highest = tally.sums[own] - price * volumes[own];
      for (let i = 0; i < tally.count; i++) {
        const block = tally.blocks[i];
        const gain = tally.sums[block] - price * volumes[block];
        if (gain <= highest) continue;
        best = block;
        highest = gain;
      }
      tally.clear();
      volumes[best] += mass;
      if (best === own) continue;
      labels[node] = best;
      queue.wakeNeighbours(this.#graph, node, labels);
    }
  }
}

/** The Louvain method (Blondel et al., 2008). It only proposes: the block model's score decides. */
export function* louvain(pairs: StaticGraph, resolution: number, random: Random): Work<Partition> {
  let [graph, masses] = [pairs, pairs.degrees];
  let partition = { labels: range(pairs.nodeCount), count: pairs.nodeCount };
  for (;;) {
    const alone = { labels: range(graph.nodeCount), count: graph.nodeCount };
    const groups = yield* new ModularityMoves(graph, masses, alone, resolution, random).run();
    if (groups.count === graph.nodeCount) return partition;
    partition = coarsen(partition, groups);
    [graph, masses] = [contract(graph, groups), sumByBlock(masses, groups)];
  }
}
