import type { Random } from '@driftgraph/core';
import type { StaticGraph } from '@driftgraph/temporal-graph';
import { BlockModel } from './block-model.ts';
import { divide, FEWEST_TO_DIVIDE } from './divide.ts';
import { mergeBlocks } from './merges.ts';
import { climb } from './moves.ts';
import { sumByBlock } from './network.ts';
import { type Partition, range } from './partition.ts';
import { searchBlocks } from './search.ts';
import type { Work } from './work.ts';

/**
 * Splits and merges the blocks to which the news brought more weight than chance would add or take.
 * Any other block has been judged on nearly the same ties, and a new search would only add noise.
 */
export function* restructure(
  network: StaticGraph,
  blocks: Partition,
  news: Float64Array,
  dispersion: number,
  random: Random,
): Work<Partition> {
  const volumes = sumByBlock(network.degrees, blocks);
  const isStirred = sumByBlock(news, blocks).map(
    (weight, block) => +(weight ** 2 >= volumes[block] && weight > 0),
  );
  const stirred = range(network.nodeCount).filter((node) => isStirred[blocks.labels[node]]);
  if (stirred.length === 0) return blocks;
  const pieces = yield* divide(
    network,
    blocks,
    (part) => searchBlocks(part, random, dispersion),
    (nodes, block) => isStirred[block] === 1 && nodes.length >= FEWEST_TO_DIVIDE,
  );
  let best = new BlockModel(network, blocks, dispersion);
  const touched = stirred.filter((node) => news[node] > 0);
  for (const start of pieces.count > blocks.count ? [blocks, pieces] : [blocks]) {
    const model = new BlockModel(network, start, dispersion);
    yield* mergeBlocks(model, new Set(stirred.map((node) => model.labels[node])));
    if (start === pieces && pieces.count > blocks.count) {
      yield* climb(model, touched);
      yield* mergeBlocks(model, new Set(stirred.map((node) => model.labels[node])));
    }
    if (model.saving() > best.saving()) best = model;
  }
  return { labels: best.labels, count: best.sizes.length };
}
