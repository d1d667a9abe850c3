import type { Random } from '@driftgraph/core';
import type { StaticGraph } from '@driftgraph/temporal-graph';
import { BlockModel } from './block-model.ts';
import { dispersionOf } from './dispersion.ts';
import { divide, FEWEST_TO_DIVIDE } from './divide.ts';
import { contract, reweigh } from './network.ts';
import {
  coarsen,
  compact,
  largestOf,
  numberBySize,
  type Partition,
  parentsOf,
  range,
  restrict,
  sizesOf,
} from './partition.ts';
import { ifItSaves, proposeBlocks, refine, searchBlocks } from './search.ts';
import type { Survey } from './survey.ts';
import type { Work } from './work.ts';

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
  const unit = dispersionOf(network);
  const levels: Partition[] = [];
  for (let level = blocks; largestOf(sizesOf(parentsOf(level, parents))) >= FEWEST_TO_DIVIDE; ) {
    // Two blocks with many ties are like two nodes with many events.
    const ties = reweigh(contract(network, level), (weight) => Math.log2(1 + weight / unit));
    const groups = yield* divide(
      ties,
      parentsOf(level, parents),
      function* (part) {
        const found = part.nodeCount >= FEWEST_TO_DIVIDE && (yield* searchBlocks(part, random));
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

/** The blocks within each block, as far as the ties among its own nodes support any. */
export function levelBelow(
  network: StaticGraph,
  blocks: Partition,
  random: Random,
): Work<Partition> {
  return divide(network, blocks, (part) => proposeBlocks(part, random));
}

/** `blocks`, cut and mended so that each lies within one of the `parents`. */
function nestWithin(
  network: StaticGraph,
  blocks: Partition,
  parents: Partition,
  random: Random,
): Work<Partition> {
  return divide(network, parents, function* (part, nodes) {
    const model = new BlockModel(part, restrict(blocks, nodes), dispersionOf(part));
    return ifItSaves(yield* refine(model, 0, random));
  });
}

/** `level` among the levels above and below it, the coarsest first. */
export function* levelsAround(
  { network, parts, blocks }: Survey,
  level: Partition,
  random: Random,
): Work<Partition[]> {
  // A community that holds several parts, for want of room, belongs with the largest of them.
  const homes = new Int32Array(level.count).fill(parts.count);
  for (let node = 0; node < level.labels.length; node++) {
    homes[level.labels[node]] = Math.min(homes[level.labels[node]], parts.labels[node]);
  }
  const above = yield* levelsAbove(network, level, coarsen(level, compact(homes)), random);
  const finest = yield* level.count < blocks.count
    ? nestWithin(network, blocks, level, random)
    : levelBelow(network, level, random);
  const below =
    finest.count > level.count
      ? [...(yield* levelsAbove(network, finest, level, random)), finest]
      : [];
  const bySize = ({ labels }: Partition) => numberBySize(labels);
  return [...above.map(bySize), level, ...below.map(bySize)];
}
