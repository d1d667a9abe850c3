// The local part of an update: it works outwards from the new events, and leaves the rest as it was.
import type { Random } from '@driftgraph/core';
import type { Work } from '@driftgraph/core/internal';
import type { MergedGraph, StaticGraph } from '@driftgraph/temporal-graph';
import { keepIds } from '../tracking/keep-ids.ts';
import { BlockModel } from './block-model.ts';
import { type Communities, chosenOf } from './communities.ts';
import { FEWEST_TO_DIVIDE } from './divide.ts';
import { isFaint } from './faint-blocks.ts';
import { sumByBlock } from './network.ts';
import { largestOf, nodesWhere, type Partition, sizesOf } from './partition.ts';
import { placeNewcomers } from './place-newcomers.ts';
import { assignmentsOf, guessAmong, type Posteriors, SLOTS, setShare } from './posteriors.ts';
import { restructure } from './restructure.ts';
import { chooseLikeliest, samplePosteriors } from './sampling.ts';

export interface Mending {
  readonly network: StaticGraph;
  readonly parts: Partition;
  readonly merged: MergedGraph;
  readonly before: Communities;
  readonly isCountFixed: boolean;
  readonly random: Random;
}

/** The number of added events at each node. */
function newsOf({ graph, added }: MergedGraph): Float64Array {
  const news = new Float64Array(graph.nodeCount);
  for (const event of added) {
    if (graph.weights?.[event] === 0 || graph.sources[event] === graph.targets[event]) continue;
    news[graph.sources[event]]++;
    news[graph.targets[event]]++;
  }
  return news;
}

/** For each part, whether all of its nodes are in one block, so that its ties offer them no choice. */
function wholeParts(parts: Partition, blocks: Partition): Uint8Array {
  const firsts = new Int32Array(parts.count).fill(-1);
  const isWhole = new Uint8Array(parts.count).fill(1);
  for (let node = 0; node < parts.labels.length; node++) {
    const part = parts.labels[node];
    if (firsts[part] < 0) firsts[part] = blocks.labels[node];
    else if (firsts[part] !== blocks.labels[node]) isWhole[part] = 0;
  }
  return isWhole;
}

/** The highest confidence in each community. It is at most a half in a piece of a cut that the ties do not support. */
function ceilingsOf({ assignments, confidence, clusterCount }: Communities): Float32Array {
  const ceilings = new Float32Array(clusterCount);
  for (let node = 0; node < assignments.length; node++) {
    ceilings[assignments[node]] = Math.max(ceilings[assignments[node]], confidence[node]);
  }
  return ceilings;
}

/** The blocks with the newcomers placed, and with any splits and merges. */
function* reshape(
  { network, before, isCountFixed, random }: Mending,
  news: Float64Array,
): Work<Partition> {
  const known = chosenOf(before);
  const sizes = sizesOf(known);
  // A loner or a stray pair that now meets others is placed as a newcomer would be.
  const isReopened = sumByBlock(news, known).map(
    (events, block) => +(!isCountFixed && events > 0 && sizes[block] < FEWEST_TO_DIVIDE),
  );
  const labels = new Int32Array(network.nodeCount).fill(-1);
  labels.set(known.labels.map((block) => (isReopened[block] ? -1 : block)));
  const placed = keepIds(known, placeNewcomers(network, { labels, count: known.count }));
  const saving = (before.levels[before.level].saving * network.offsets[network.nodeCount]) / 2;
  // The saving alone would cut a coarse level up, and merge faint blocks away.
  if (!before.savesMost || (before.hasStructure && isFaint(saving, known.labels.length)))
    return placed;
  return keepIds(known, yield* restructure(network, placed, news, random));
}

/** With K fixed, what was a guess stays one, and so is whatever hangs on it or has no path to the rest. */
export function* mend(mending: Mending): Work<{ chosen: Partition; posteriors: Posteriors }> {
  const { network, parts, merged, before, isCountFixed, random } = mending;
  const known = chosenOf(before);
  const news = newsOf(merged);
  const blocks = yield* reshape(mending, news);
  const [isWhole, ceilings] = [wholeParts(parts, blocks), ceilingsOf(before)];
  const isGuessed = (node: number) => isCountFixed && ceilings[blocks.labels[node]] <= 1 / 2;
  const isOpen = (node: number) =>
    (news[node] > 0 || blocks.labels[node] !== known.labels[node]) &&
    !isWhole[parts.labels[node]] &&
    !isGuessed(node);
  const model = yield* BlockModel.of(network, blocks);
  const features = merged.graph.nodeFeatures;
  const posteriors = yield* samplePosteriors(
    model,
    { features },
    random,
    nodesWhere(network.nodeCount, isOpen),
  );
  const sizes = sizesOf(blocks);
  chooseLikeliest(posteriors, isCountFixed ? sizes.slice() : undefined);

  const partSizes = sizesOf(parts);
  const knownSizes = sizesOf(known);
  const host = knownSizes.indexOf(largestOf(knownSizes));
  for (let node = 0; node < network.nodeCount; node++) {
    const [block, part] = [blocks.labels[node], parts.labels[node]];
    const slots = [SLOTS * node, SLOTS * (node + 1)] as const;
    if (isOpen(node)) {
      const [own, share] = [posteriors.clusters[slots[0]], posteriors.shares[slots[0]]];
      if (isCountFixed && ceilings[own] <= 1 / 2)
        setShare(posteriors, node, own, Math.min(share, ceilings[own]));
    } else if (block === known.labels[node]) {
      posteriors.clusters.set(before.posteriors.clusters.subarray(...slots), slots[0]);
      posteriors.shares.set(before.posteriors.shares.subarray(...slots), slots[0]);
    } else if (isGuessed(node)) {
      setShare(posteriors, node, block, ceilings[block]);
    } else if (isCountFixed && (block >= known.count || partSizes[part] < sizes[block] / 2)) {
      setShare(posteriors, node, block < known.count ? block : host, guessAmong(known.count));
    }
  }
  return {
    chosen: { labels: assignmentsOf(posteriors), count: isCountFixed ? known.count : blocks.count },
    posteriors,
  };
}
