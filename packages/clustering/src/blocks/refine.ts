import type { Random } from '@driftgraph/core';
import type { Work } from '@driftgraph/core/internal';
import type { StaticGraph } from '@driftgraph/temporal-graph';
import { BlockModel } from './block-model.ts';
import { louvain } from './louvain.ts';
import { mergeBlocks } from './merges.ts';
import { Mover } from './mover.ts';
import { climb, sweep } from './moves.ts';
import { nodesWhere, type Partition, range } from './partition.ts';

export const MOST_ROUNDS = 4;
/** In nats for each node: a proposal that falls shorter than this is noise, and not worth refining. */
const MOST_MENDED = 0.3;
/** Most proposals are made within a block that has none of its own, where Louvain would never settle. */
const QUICK_SWEEPS = 4;

/**
 * Moves nodes, and merges their blocks, from `first` on. Sweeps of sampling come first, to escape
 * what traps a climb.
 */
export function* refine(
  model: BlockModel,
  sweeps: number,
  random: Random,
  first: Int32Array = range(model.network.nodeCount),
): Work<BlockModel> {
  let nodes = first;
  for (let round = 0; round < MOST_ROUNDS && nodes.length > 0 && model.count > 1; round++) {
    const mover = new Mover(model);
    let doubtful = nodes;
    for (let i = 0; i < sweeps; i++) doubtful = yield* sweep(mover, doubtful, random);
    yield* climb(model, doubtful);
    const grown = yield* mergeBlocks(model, nodes);
    nodes = nodesWhere(model.network.nodeCount, (node) => grown[model.labels[node]] === 1);
  }
  return model;
}

/** The blocks, unless the network is described as briefly without them. */
export const ifItSaves = (model: BlockModel): Partition | undefined =>
  model.saving() > 0 ? model.partition : undefined;

/** One quick attempt at a network's blocks. */
export function* proposeBlocks(
  network: StaticGraph,
  random: Random,
  dispersion?: number,
): Work<Partition | undefined> {
  const model = yield* BlockModel.of(
    network,
    yield* louvain(network, 1, random, { sweeps: QUICK_SWEEPS }),
    dispersion,
  );
  if (-model.saving() > MOST_MENDED * network.nodeCount) return undefined;
  return ifItSaves(yield* refine(model, 0, random));
}
