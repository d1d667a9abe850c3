import type { Random } from '@driftgraph/core';
import type { Work } from '@driftgraph/core/internal';
import type { StaticGraph } from '@driftgraph/temporal-graph';
import { BlockModel } from './block-model.ts';
import { dispersionOf } from './dispersion.ts';
import { divide, FEWEST_TO_DIVIDE } from './divide.ts';
import { contract, reweigh, subnetworksOf } from './network.ts';
import {
  coarsen,
  compact,
  largestOf,
  type Partition,
  parentsOf,
  range,
  restrict,
  sizesOf,
} from './partition.ts';
import { proposeWithin } from './propose-within.ts';
import { ifItSaves, refine } from './refine.ts';
import { searchBlocks } from './search.ts';
import type { Run } from './settle.ts';
import type { Survey } from './survey.ts';

/**
 * The levels between `blocks` and the `parents` that hold them, the coarsest first. Each is the same
 * model again, on the ties between the blocks below it.
 */
export function* levelsAbove(
  network: StaticGraph,
  blocks: Partition,
  parents: Partition,
  random: Random,
): Work<Partition[]> {
  const unit = yield* dispersionOf(network);
  const levels: Partition[] = [];
  for (let level = blocks; ; ) {
    yield;
    const homes = parentsOf(level, parents);
    const siblings = sizesOf(homes);
    if (largestOf(siblings) < FEWEST_TO_DIVIDE) break;
    const mayGroup = (block: number) => siblings[homes.labels[block]] >= FEWEST_TO_DIVIDE;
    const between = yield* contract(network, level, mayGroup);
    // Two blocks with many ties are like two nodes with many events.
    const ties = yield* reweigh(between, (weight) => Math.log2(1 + weight / unit));
    const groups = yield* divide(
      subnetworksOf(ties),
      homes,
      function* (part) {
        const found =
          part.nodeCount >= FEWEST_TO_DIVIDE && (yield* searchBlocks(part, random))?.partition;
        return found || { labels: range(part.nodeCount), count: part.nodeCount };
      },
      (nodes) => nodes.length > 1,
    );
    if (groups.count === level.count) break;
    level = coarsen(level, groups);
    levels.unshift(level);
  }
  return levels;
}

/** `blocks`, cut and mended so that each lies within one of the `parents`. */
function nestWithin(
  network: StaticGraph,
  blocks: Partition,
  parents: Partition,
  random: Random,
): Work<Partition> {
  return divide(subnetworksOf(network), parents, function* (part, nodes) {
    const model = yield* BlockModel.of(part, restrict(blocks, nodes));
    return ifItSaves(yield* refine(model, 0, random));
  });
}

/** The levels above communities that need not lie within the parts, the coarsest first. */
export function levelsOver(
  { network, parts }: Survey,
  level: Partition,
  random: Random,
): Work<Partition[]> {
  // A community that holds several parts, for want of room, belongs with the largest of them.
  const homes = new Int32Array(level.count).fill(parts.count);
  for (let node = 0; node < level.labels.length; node++) {
    homes[level.labels[node]] = Math.min(homes[level.labels[node]], parts.labels[node]);
  }
  return levelsAbove(network, level, coarsen(level, compact(homes)), random);
}

/** The levels below `level`, the coarsest first. */
export function* levelsUnder(
  { network, blocks }: Survey,
  level: Partition,
  { random, threads }: Run,
): Work<Partition[]> {
  const finest = yield* level.count < blocks.count
    ? nestWithin(network, blocks, level, random)
    : proposeWithin(network, level, random, { threads });
  if (finest.count === level.count) return [];
  return [...(yield* levelsAbove(network, finest, level, random)), finest];
}
