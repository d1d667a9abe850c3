import { type Random, sharedArray } from '@driftgraph/core';
import { ITEMS_PER_SPAN, inSpans, type Work } from '@driftgraph/core/internal';
import { Job } from '@driftgraph/kernels/internal';
import type { StaticGraph } from '@driftgraph/temporal-graph';
import { costOfRow } from '@driftgraph/temporal-graph/internal';
import {
  batchChooser,
  Chooser,
  chooseInBatch,
  type Grouping,
  NODES_PER_CHUNK,
} from './modularity-choice.ts';
import { isShared } from './network.ts';
import { compact, type Partition, range } from './partition.ts';

/** Later sweeps only shift borders, which the block model settles better. */
const MOST_SWEEPS = 8;
/** Nodes are visited in this many shuffled runs. Within a run they are neighbours in memory. */
const RUNS = 4096;
/** In a network with this many nodes, a batch of runs is too small a share for its moves to clash much. */
export const FEWEST_FOR_BATCHES: number = 2 ** 17;
const MOST_RUNS_PER_BATCH = 64;

/** Visits the nodes of some runs that are awake, and returns how many chose to move. */
type Visit = (runs: Int32Array, wakes: boolean) => number;

function move({ labels, volumes, masses }: Grouping, node: number, block: number): void {
  volumes[labels[node]] -= masses[node];
  volumes[block] += masses[node];
  labels[node] = block;
}

function oneByOne(grouping: Grouping, length: number): Visit {
  const { labels, isAwake } = grouping;
  const chooser = new Chooser(grouping);
  return (runs, wakes) => {
    let moves = 0;
    for (let i = 0; i < runs.length; i++) {
      const end = Math.min((runs[i] + 1) * length, labels.length);
      for (let node = runs[i] * length; node < end; node++) {
        if (isAwake[node] === 0) continue;
        isAwake[node] = 0;
        const block = chooser.choose(node);
        if (block === labels[node]) continue;
        if (wakes) chooser.wakeNeighbours(node, block);
        move(grouping, node, block);
        moves++;
      }
    }
    return moves;
  };
}

function inBatches(grouping: Grouping, length: number, threads: number): Visit & Disposable {
  const { labels, isAwake, volumes } = grouping;
  const [nodes, choices] = [0, 1].map(() => sharedArray(Int32Array, MOST_RUNS_PER_BATCH * length));
  const batch = { grouping, nodes, choices };
  // A search that is itself a chunk of a job has one thread, and must not run another job.
  const job = threads > 1 ? new Job(chooseInBatch(batch), threads) : undefined;
  const chooseHere = batchChooser(batch);
  const visit: Visit = (runs, wakes) => {
    let [count, moves] = [0, 0];
    for (const run of runs) {
      for (
        let node = run * length, end = Math.min(node + length, labels.length);
        node < end;
        node++
      ) {
        nodes[count] = node;
        count += isAwake[node];
        isAwake[node] = 0;
      }
    }
    const chunks = Math.ceil(count / NODES_PER_CHUNK);
    if (job) job.run(chunks, count, +wakes);
    else for (let chunk = 0; chunk < chunks; chunk++) chooseHere(chunk, [count, +wakes]);
    for (let i = 0; i < count; i++) {
      if (choices[i] === labels[nodes[i]]) continue;
      // Two nodes that chose each other would swap for ever.
      if (volumes[choices[i]] > 0) move(grouping, nodes[i], choices[i]);
      else isAwake[nodes[i]] = 1;
      moves++;
    }
    return moves;
  };
  return Object.assign(visit, { [Symbol.dispose]: () => job?.[Symbol.dispose]() });
}

export interface MoveOptions {
  readonly threads?: number;
  /** At most. */
  readonly sweeps?: number;
}

/** Moves single nodes, each from a block of its own, while modularity rises. */
export function* raiseModularity(
  graph: StaticGraph,
  givenMasses: Float64Array,
  price: number,
  random: Random,
  { threads = 1, sweeps = MOST_SWEEPS }: MoveOptions,
): Work<Partition> {
  const { nodeCount } = graph;
  const isLarge = nodeCount >= FEWEST_FOR_BATCHES;
  const [masses, labels, volumes, isAwake] = isLarge
    ? [
        sharedArray(Float32Array, nodeCount),
        sharedArray(Int32Array, nodeCount),
        sharedArray(Float32Array, nodeCount),
        sharedArray(Uint8Array, nodeCount),
      ]
    : [
        new Float32Array(nodeCount),
        new Int32Array(nodeCount),
        new Float32Array(nodeCount),
        new Uint8Array(nodeCount),
      ];
  yield* inSpans(nodeCount, (first, end) => {
    for (let node = first; node < end; node++) {
      labels[node] = node;
      volumes[node] = masses[node] = givenMasses[node];
    }
  });
  const grouping = { graph, masses, price, labels, volumes, isAwake };
  const length = Math.ceil(nodeCount / RUNS);
  const runs = random.shuffle(range(Math.ceil(nodeCount / length)));
  using batches = isLarge ? inBatches(grouping, length, isShared(graph) ? threads : 1) : undefined;
  const visit = batches ?? oneByOne(grouping, length);
  const cost = length * costOfRow(graph);
  const runsAtOnce = Math.min(
    Math.ceil((4 * ITEMS_PER_SPAN) / cost),
    isLarge ? MOST_RUNS_PER_BATCH : RUNS,
  );
  for (let sweep = 0, moves = 1; sweep < sweeps && moves > 0; sweep++) {
    moves = 0;
    // Nearly all move in the first sweep, which would wake nearly all.
    if (sweep <= 1) isAwake.fill(1);
    for (let first = 0; first < runs.length; first += runsAtOnce) {
      const some = runs.subarray(first, first + runsAtOnce);
      moves += visit(some, sweep > 0);
      // Each sweep finds fewer awake.
      yield (some.length * cost) / 2 ** sweep;
    }
  }
  return compact(labels);
}
