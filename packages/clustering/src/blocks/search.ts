import type { Random } from '@driftgraph/core';
import type { Work } from '@driftgraph/core/internal';
import type { StaticGraph } from '@driftgraph/temporal-graph';
import { BlockModel } from './block-model.ts';
import { dispersionOf } from './dispersion.ts';
import { louvain } from './louvain.ts';
import { nodesWhere, type Partition, parentsOf, sizesOf } from './partition.ts';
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

/** The round of Louvain that saves the most. Later ones merge small blocks, which would have to be split again. */
export function* bestRound(
  network: StaticGraph,
  random: Random,
  options: SearchOptions,
): Work<BlockModel> {
  const { dispersion = yield* dispersionOf(network) } = options;
  let best: BlockModel | undefined;
  const goesOn = (blocks: Partition, inside: Float64Array) => {
    const model = new BlockModel(network, blocks, inside, dispersion);
    if (!best || best.saving() <= Math.max(model.saving(), 0)) best = model;
    return best === model;
  };
  const last = yield* louvain(network, 1, random, { ...options, goesOn });
  return best ?? (yield* BlockModel.of(network, last, dispersion));
}

/** Refines a model, and splits its blocks while the saving rises. */
export function* improve(start: BlockModel, random: Random, threads?: number): Work<BlockModel> {
  const { network, dispersion } = start;
  let model = yield* refine(start, SWEEPS, random);
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const blocks = model.partition;
    const pieces = yield* proposeWithin(network, blocks, random, { dispersion, threads });
    if (pieces.count === model.count) break;
    const pieceCounts = sizesOf(parentsOf(pieces, blocks));
    const split = nodesWhere(network.nodeCount, (node) => pieceCounts[blocks.labels[node]] > 1);
    const next = yield* refine(
      yield* BlockModel.of(network, pieces, dispersion),
      SWEEPS,
      random,
      split,
    );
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
    const start =
      attempt === 0
        ? yield* bestRound(network, random, options)
        : yield* BlockModel.of(
            network,
            yield* louvain(network, resolution, random),
            options.dispersion,
          );
    const model = yield* improve(start, random, options.threads);
    if (!best || model.saving() > best.saving()) best = model;
  }
  return best && best.saving() > 0 ? best : undefined;
}
