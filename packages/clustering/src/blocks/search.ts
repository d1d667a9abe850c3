import type { Random } from '@driftgraph/core';
import type { StaticGraph } from '@driftgraph/temporal-graph';
import { BlockModel } from './block-model.ts';
import { dispersionOf } from './dispersion.ts';
import { divide, FEWEST_TO_DIVIDE } from './divide.ts';
import { louvain } from './louvain.ts';
import { mergeBlocks } from './merges.ts';
import { Mover } from './mover.ts';
import { climb, sweep } from './moves.ts';
import { type Partition, range } from './partition.ts';
import type { Work } from './work.ts';

const MOST_ROUNDS = 4;
/** A round of splits that adds less than this share of the saving is the last. */
const SETTLED = 0.1;
/** In nats for each node: a proposal that falls shorter than this is noise, and not worth refining. */
const MOST_MENDED = 0.3;
const SWEEPS = 3;
/** A small network is searched again, up to this many times, until so many ties were seen in all. */
const MOST_ATTEMPTS = 8;
const TIES_FOR_ATTEMPTS = 100_000;

/** Moves nodes and merges blocks. Sweeps of sampling come first, to escape what traps a climb. */
export function* refine(model: BlockModel, sweeps: number, random: Random): Work<BlockModel> {
  let nodes = range(model.network.nodeCount);
  for (let round = 0; round < MOST_ROUNDS && nodes.length > 0 && model.count > 1; round++) {
    const mover = new Mover(model);
    for (let i = 0; i < sweeps; i++) nodes = yield* sweep(mover, nodes, random);
    yield* climb(model, nodes);
    const grown = yield* mergeBlocks(model);
    nodes = range(model.network.nodeCount).filter((node) => grown.has(model.labels[node]));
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
  dispersion: number = dispersionOf(network),
): Work<Partition | undefined> {
  const model = new BlockModel(network, yield* louvain(network, 1, random), dispersion);
  if (-model.saving() > MOST_MENDED * network.nodeCount) return undefined;
  return ifItSaves(yield* refine(model, 0, random));
}

/** Refines a partition, and splits its blocks while the saving rises. */
export function* improve(
  network: StaticGraph,
  start: Partition,
  dispersion: number,
  random: Random,
): Work<BlockModel> {
  const fit = (partition: Partition) =>
    refine(new BlockModel(network, partition, dispersion), SWEEPS, random);
  let model = yield* fit(start);
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const pieces = yield* divide(
      network,
      model.partition,
      (part) => proposeBlocks(part, random, dispersion),
      (nodes) => nodes.length >= FEWEST_TO_DIVIDE,
    );
    if (pieces.count === model.count) break;
    const next = yield* fit(pieces);
    const gain = next.saving() - model.saving();
    if (gain > 0) model = next;
    if (gain <= SETTLED * Math.abs(model.saving())) break;
  }
  return model;
}

/** The blocks with the highest saving that can be found, or none if that is not above 0. */
export function* searchBlocks(
  network: StaticGraph,
  random: Random,
  dispersion: number = dispersionOf(network),
): Work<Partition | undefined> {
  const ties = network.offsets[network.nodeCount] / 2;
  const attempts = Math.min(Math.ceil(TIES_FOR_ATTEMPTS / (ties + 1)), MOST_ATTEMPTS);
  let best: BlockModel | undefined;
  for (let attempt = 0; attempt < attempts; attempt++) {
    const resolution = [1, 2, 0.5, 4][attempt % 4];
    const model = yield* improve(
      network,
      yield* louvain(network, resolution, random),
      dispersion,
      random,
    );
    if (!best || model.saving() > best.saving()) best = model;
  }
  return best && ifItSaves(best);
}
