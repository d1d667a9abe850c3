import type { Random } from '@driftgraph/core';
import type { Work } from '@driftgraph/core/internal';
import { type Partition, range } from '../blocks/partition.ts';
import type { Cells } from './cells.ts';
import { type Certainty, PathFinder } from './node-path.ts';
import { Regrouping } from './regrouping.ts';

const NODES_BETWEEN_PAUSES = 1024;

export interface CellFit extends Partition {
  readonly certainty: Certainty;
}

export interface FitPlan {
  /** Each round splits, merges, and finds the nodes' paths. */
  readonly rounds: number;
  /** The most passes over the nodes in a round. */
  readonly passes: number;
  /** Where to look for splits: over all stretches of time, the latest ones, or nowhere. */
  readonly splits: 'all' | 'latest' | 'none';
}

const MOST_MERGING_PASSES = 3;
/** Passes end once no more than this share of the nodes change their path. */
const SETTLED = 0.01;

function* findPaths(cells: Cells, partition: Partition, passes: number, random: Random): Work {
  const order = random.shuffle(range(cells.offsets.length - 1));
  for (
    let pass = 0, changed = Infinity;
    pass < passes && changed > SETTLED * order.length;
    pass++
  ) {
    const finder = new PathFinder(cells, partition);
    changed = 0;
    for (let i = 0; i < order.length; i++) {
      changed += +finder.relabel(order[i]);
      if (i % NODES_BETWEEN_PAUSES === 0) yield;
    }
  }
}

/** Improves the cells' labels in place, and says how sure they are. */
export function* fitCells(
  cells: Cells,
  start: Partition,
  { rounds, passes, splits }: FitPlan,
  random: Random,
): Work<CellFit> {
  let partition = start;
  for (let round = 0; round < rounds; round++) {
    yield* findPaths(cells, partition, passes, random);
    const before = partition.labels.slice();
    if (splits !== 'none') {
      const regrouping = new Regrouping(cells, partition);
      yield* regrouping.splitCommunities(random, splits === 'latest');
      partition = regrouping.partition;
    }
    for (let pass = 0; pass < MOST_MERGING_PASSES; pass++) {
      if (!(yield* new Regrouping(cells, partition).mergePairs())) break;
    }
    if (partition.labels.every((label, cell) => label === before[cell])) break;
    if (round === rounds - 1) yield* findPaths(cells, partition, passes, random);
  }
  const certainty = {
    labels: new Float32Array(cells.nodes.length),
    arrivals: new Float32Array(cells.nodes.length),
  };
  const finder = new PathFinder(cells, partition);
  for (let node = 0; node < cells.offsets.length - 1; node++) {
    if (cells.offsets[node + 1] > cells.offsets[node]) finder.assess(node, certainty);
    if (node % NODES_BETWEEN_PAUSES === 0) yield;
  }
  return { ...partition, certainty };
}
