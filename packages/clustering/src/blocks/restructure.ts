import type { Random } from '@driftgraph/core';
import type { Work } from '@driftgraph/core/internal';
import type { StaticGraph } from '@driftgraph/temporal-graph';
import { BlockModel } from './block-model.ts';
import { divide, FEWEST_TO_DIVIDE } from './divide.ts';
import { mergeBlocks } from './merges.ts';
import { climb } from './moves.ts';
import { subnetworksOf, sumByBlock } from './network.ts';
import { nodesWhere, type Partition } from './partition.ts';
import { searchBlocks } from './search.ts';

/**
 * Splits and merges the blocks to which the news brought more weight than chance would add or take.
 * Any other block has been judged on nearly the same ties, and a new search would only add noise.
 */
export function* restructure(
  network: StaticGraph,
  blocks: Partition,
  news: Float64Array,
  random: Random,
): Work<Partition> {
  const volumes = sumByBlock(network.degrees, blocks);
  const isStirred = sumByBlock(news, blocks).map(
    (weight, block) => +(weight ** 2 >= volumes[block] && weight > 0),
  );
  const stirred = nodesWhere(network.nodeCount, (node) => isStirred[blocks.labels[node]] > 0);
  if (stirred.length === 0) return blocks;
  let best = yield* BlockModel.of(network, blocks);
  const { dispersion } = best;
  const pieces = yield* divide(
    subnetworksOf(network),
    blocks,
    function* (part) {
      return (yield* searchBlocks(part, random, { dispersion }))?.partition;
    },
    (nodes, block) => isStirred[block] === 1 && nodes.length >= FEWEST_TO_DIVIDE,
  );
  const touched = stirred.filter((node) => news[node] > 0);
  for (const start of pieces.count > blocks.count ? [blocks, pieces] : [blocks]) {
    const model = yield* BlockModel.of(network, start, dispersion);
    yield* mergeBlocks(model, stirred);
    if (start === pieces && pieces.count > blocks.count) {
      yield* climb(model, touched);
      yield* mergeBlocks(model, stirred);
    }
    if (model.saving() > best.saving()) best = model;
  }
  return { labels: best.labels, count: best.sizes.length };
}
