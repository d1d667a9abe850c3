import { deriveSeed, Random } from '@driftgraph/core';
import { createControl } from '@driftgraph/kernels/internal';
import type { StaticGraph } from '@driftgraph/temporal-graph';
import { type MergedGraph, staticGraph } from '@driftgraph/temporal-graph';
import { idsFor, keepIds } from '../tracking/keep-ids.ts';
import { type Communities, communitiesOf, describeLevels } from './communities.ts';
import { dispersionOf } from './dispersion.ts';
import { FEWEST_TO_DIVIDE } from './divide.ts';
import { isFaint } from './faint-blocks.ts';
import { type CommunityOptions, findCommunities } from './find-communities.ts';
import { followLevels } from './follow-levels.ts';
import { restructure, settleSome } from './mend.ts';
import { sumByBlock } from './network.ts';
import { coarsen, type Partition, range, sizesOf } from './partition.ts';
import { placeNewcomers } from './place-newcomers.ts';
import { guessAmong, type Posteriors, renameClusters, SLOTS, setShare } from './posteriors.ts';
import { partsOf, straysOf } from './survey.ts';
import { perform, type Work } from './work.ts';

/** The whole graph is searched again whenever its events have grown by this factor. */
const GROWTH_BETWEEN_SEARCHES = 1.1;
/** Searches differ by up to this share of their saving by luck alone. */
const LUCK = 0.01;

const chosenOf = ({ assignments, clusterCount }: Communities): Partition => ({
  labels: assignments,
  count: clusterCount,
});

/** The weight of the added events at each node, in events. */
function newsOf({ graph, added }: MergedGraph): Float64Array {
  const news = new Float64Array(graph.nodeCount);
  for (const event of added) {
    if (graph.weights?.[event] === 0 || graph.sources[event] === graph.targets[event]) continue;
    news[graph.sources[event]]++;
    news[graph.targets[event]]++;
  }
  return news;
}

/** Works outwards from the new events. With a fixed K, a part with no path to a known node is a guess. */
function* mend(
  network: StaticGraph,
  parts: Partition,
  merged: MergedGraph,
  before: Communities,
  isCountFixed: boolean,
  random: Random,
): Work<{ chosen: Partition; posteriors: Posteriors }> {
  const known = chosenOf(before);
  const { nodeCount } = network;
  const dispersion = dispersionOf(network);
  const news = newsOf(merged);
  const labels = new Int32Array(nodeCount).fill(-1);
  labels.set(known.labels);
  const sizes = sizesOf(known);
  // A loner or a stray pair that now meets others is placed as a newcomer would be.
  const isReopened = sumByBlock(news, known).map(
    (weight, block) => +(!isCountFixed && weight > 0 && sizes[block] < FEWEST_TO_DIVIDE),
  );
  const placed = placeNewcomers(network, {
    labels: labels.map((block) => (isReopened[block] ? -1 : block)),
    count: known.count,
  });
  let blocks = keepIds(known, placed);
  const saving = (before.levels[before.level].saving * network.offsets[nodeCount]) / 2;
  // The saving alone would merge faint blocks away.
  if (before.savesMost && !(before.hasStructure && isFaint(saving, known.labels.length)))
    blocks = keepIds(known, yield* restructure(network, blocks, news, dispersion, random));

  const isStray = wholeParts(parts, blocks);
  const isUnsettled = (node: number) => news[node] > 0 || blocks.labels[node] !== labels[node];
  const nodes = range(nodeCount).filter(
    (node) => isUnsettled(node) && !isStray[parts.labels[node]],
  );
  const features = merged.graph.nodeFeatures;
  const { posteriors, labels: settled } = yield* settleSome(
    network,
    blocks,
    nodes,
    dispersion,
    features,
    random,
  );

  const host = sizes.reduce((most, size, block) => (size > sizes[most] ? block : most), 0);
  for (let node = 0; node < nodeCount; node++) {
    if (isCountFixed && settled[node] >= known.count) {
      settled[node] = host;
      setShare(posteriors, node, host, guessAmong(known.count));
    } else if (
      settled[node] === labels[node] &&
      (!isUnsettled(node) || isStray[parts.labels[node]])
    ) {
      for (let slot = SLOTS * node; slot < SLOTS * (node + 1); slot++) {
        posteriors.clusters[slot] = before.posteriors.clusters[slot];
        posteriors.shares[slot] = before.posteriors.shares[slot];
      }
    }
  }
  return {
    chosen: { labels: settled, count: isCountFixed ? known.count : blocks.count },
    posteriors,
  };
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

/** A new search's result, under the ids of `known`. */
function underIds(found: Communities, known: Partition, network: StaticGraph): Communities {
  const ids = idsFor(known, chosenOf(found));
  const [chosen] = describeLevels(network, [coarsen(chosenOf(found), ids)]);
  const levels = found.levels.with(found.level, chosen);
  return communitiesOf({
    ...found,
    levels,
    posteriors: renameClusters(found.posteriors, ids.labels),
  });
}

/** The communities after events and nodes were added. Ids stay, and those that end are not used again. */
export async function updateCommunities(
  merged: MergedGraph,
  before: Communities,
  options: CommunityOptions,
): Promise<Communities> {
  const { graph } = merged;
  const control = createControl(options, 'communities', 1);
  const random = new Random(deriveSeed(options.seed ?? 0, graph.eventCount));
  const network = staticGraph(graph);
  const parts = partsOf(network);
  const isCountFixed = typeof options.clusters === 'number';
  const { chosen, posteriors } = await perform(
    mend(network, parts, merged, before, isCountFixed, random),
    control,
  );
  const levels = describeLevels(network, followLevels(network, before, chosen));
  const mended = communitiesOf({
    ...before,
    levels,
    posteriors,
    strays: straysOf(parts),
    hasStructure:
      before.hasStructure ||
      (before.savesMost &&
        new Set(chosen.labels).size > parts.count &&
        levels[before.level].saving > 0),
  });
  await control.finish();
  if (graph.eventCount < GROWTH_BETWEEN_SEARCHES * before.searchedEvents) return mended;

  // A level that was asked for by its place is asked for again by its number of communities.
  const clusters = options.level === undefined ? options.clusters : new Set(chosen.labels).size;
  const found = await findCommunities(graph, {
    ...options,
    level: undefined,
    clusters,
  });
  const [had, has] = [mended, found].map(({ levels, level }) => levels[level].saving);
  if (
    found.savesMost !== mended.savesMost ||
    found.hasStructure !== mended.hasStructure ||
    has - had > LUCK * Math.abs(had)
  )
    return underIds(found, chosenOf(before), network);
  return { ...mended, searchedEvents: graph.eventCount };
}
