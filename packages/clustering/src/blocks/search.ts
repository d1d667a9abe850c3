import type { Random } from '@driftgraph/core';
import type { Work } from '@driftgraph/core/internal';
import type { StaticGraph } from '@driftgraph/temporal-graph';
import { BlockModel } from './block-model.ts';
import { dispersionOf } from './dispersion.ts';
import { louvain } from './louvain.ts';
import type { Partition } from './partition.ts';
import { proposeWithin } from './propose-within.ts';
import { MOST_ROUNDS, refine } from './refine.ts';

/** A round of splits that adds less than this share of the saving is the last. */
const SETTLED = 0.1;
const SWEEPS = 3;
/** A small network is searched again, up to this many times, until so many ties were seen in all. */
const MOST_ATTEMPTS = 8;
const TIES_FOR_ATTEMPTS = 100_000;

export interface SearchOptions {
  /** Default: the network's own. */
  readonly dispersion?: number;
  /** Louvain's first round, if that has been done. */
  readonly groups?: Partition;
  readonly threads?: number;
}

/** Refines a partition, and splits its blocks while the saving rises. */
export function* improve(
  network: StaticGraph,
  start: Partition,
  random: Random,
  options: SearchOptions = {},
): Work<BlockModel> {
  const { dispersion = yield* dispersionOf(network), threads } = options;
  function* fit(partition: Partition) {
    return yield* refine(yield* BlockModel.of(network, partition, dispersion), SWEEPS, random);
  }
  let model = yield* fit(start);
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const pieces = yield* proposeWithin(network, model.partition, random, { dispersion, threads });
    if (pieces.count === model.count) break;
    const next = yield* fit(pieces);
    const gain = next.saving() - model.saving();
    if (gain > 0) model = next;
    if (gain <= SETTLED * Math.abs(model.saving())) break;
  }
  return model;
}

/** The model with the highest saving that can be found, or none if that is not above 0. */
export function* searchBlocks(
  network: StaticGraph,
  random: Random,
  options: SearchOptions = {},
): Work<BlockModel | undefined> {
  const ties = network.offsets[network.nodeCount] / 2;
  const attempts = Math.min(Math.ceil(TIES_FOR_ATTEMPTS / (ties + 1)), MOST_ATTEMPTS);
  let best: BlockModel | undefined;
  for (let attempt = 0; attempt < attempts; attempt++) {
    const resolution = [1, 2, 0.5, 4][attempt % 4];
    const groups = attempt === 0 ? options.groups : undefined;
    const start = yield* louvain(network, resolution, random, groups);
    const model = yield* improve(network, start, random, options);
    if (!best || model.saving() > best.saving()) best = model;
  }
  return best && best.saving() > 0 ? best : undefined;
}
