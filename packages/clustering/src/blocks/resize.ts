import type { Random } from '@driftgraph/core';
import type { Work } from '@driftgraph/core/internal';
import type { StaticGraph } from '@driftgraph/temporal-graph';
import { inRows } from '@driftgraph/temporal-graph/internal';
import { divide } from './divide.ts';
import { louvain } from './louvain.ts';
import { contract, subnetworksOf, sumByBlock } from './network.ts';
import { coarsen, compact, type Partition, parentsOf, range } from './partition.ts';

/** A round makes at most this share of the merges that are still needed, so that the best come first. */
const MERGES_PER_ROUND = 0.25;

/** Each node's weight within its own block. */
function* innerDegrees(network: StaticGraph, labels: Int32Array): Work<Float64Array> {
  const { nodeCount, offsets, neighbours, weights } = network;
  const degrees = new Float64Array(nodeCount);
  yield* inRows(network, (first, end) => {
    for (let node = first; node < end; node++) {
      for (let entry = offsets[node]; entry < offsets[node + 1]; entry++) {
        degrees[node] += weights[entry] * +(labels[neighbours[entry]] === labels[node]);
      }
    }
  });
  return degrees;
}

/**
 * Merges `blocks` down to `count`, within their `parents`, by what each merge does to the modularity
 * of the parent. The saving cannot choose here: where it falls, it favours one giant and many crumbs.
 */
export function* mergeDown(
  network: StaticGraph,
  blocks: Partition,
  parents: Partition,
  count: number,
): Work<Partition> {
  const degrees = yield* innerDegrees(network, parents.labels);
  const totals = sumByBlock(degrees, parents);
  let ties = yield* contract(network, blocks);
  let volumes = sumByBlock(degrees, blocks);
  let homes = parentsOf(blocks, parents);
  let merged: Partition = { labels: range(blocks.count), count: blocks.count };
  while (merged.count > count) {
    const merges: { a: number; b: number; gain: number }[] = [];
    // Blocks with no tie between them merge too, the lightest first.
    const previous = new Int32Array(parents.count).fill(-1);
    for (const a of range(merged.count).sort((x, y) => volumes[x] - volumes[y])) {
      const home = homes.labels[a];
      const offer = (b: number, weight: number) => {
        if (homes.labels[b] !== home) return;
        merges.push({ a, b, gain: weight - ((volumes[a] * volumes[b]) / totals[home] || 0) });
      };
      if (previous[home] >= 0) offer(previous[home], 0);
      previous[home] = a;
      for (let entry = ties.offsets[a]; entry < ties.offsets[a + 1]; entry++) {
        if (ties.neighbours[entry] < a) offer(ties.neighbours[entry], ties.weights[entry]);
      }
    }
    const next = range(merged.count);
    const isTaken = new Uint8Array(merged.count);
    let left = Math.ceil(MERGES_PER_ROUND * (merged.count - count));
    for (const { a, b } of merges.sort((x, y) => y.gain - x.gain)) {
      if (isTaken[a] || isTaken[b]) continue;
      isTaken[a] = isTaken[b] = 1;
      next[b] = a;
      if (--left === 0) break;
    }
    const groups = compact(next);
    [ties, volumes] = [yield* contract(ties, groups), sumByBlock(volumes, groups)];
    [homes, merged] = [parentsOf(groups, homes), coarsen(merged, groups)];
    yield;
  }
  return coarsen(blocks, merged);
}

/** Cuts `blocks` into `count` by modularity, where the block model supports no further cut. */
export function* cutUp(
  network: StaticGraph,
  blocks: Partition,
  count: number,
  random: Random,
): Work<Partition> {
  let pieces = blocks;
  for (let resolution = 1; pieces.count < count; resolution *= 2) {
    pieces = yield* divide(
      subnetworksOf(network),
      blocks,
      (part) => louvain(part, resolution, random),
      (nodes) => nodes.length > 1,
    );
  }
  return yield* mergeDown(network, pieces, blocks, count);
}
