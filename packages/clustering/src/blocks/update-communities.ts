import { deriveSeed, Random } from '@driftgraph/core';
import { atOnce, openEndedPause, perform, type Work } from '@driftgraph/core/internal';
import type { MergedGraph, StaticGraph } from '@driftgraph/temporal-graph';
import { pairsOf } from '@driftgraph/temporal-graph/internal';
import { idsFor } from '../tracking/keep-ids.ts';
import { partsOf } from './arrange.ts';
import { type Communities, chosenOf, communitiesOf, describeLevels } from './communities.ts';
import { type CommunityOptions, findCommunities } from './find-communities.ts';
import { followLevels } from './follow-levels.ts';
import { mend } from './mend.ts';
import { coarsen, type Partition, range } from './partition.ts';
import { renameClusters } from './posteriors.ts';
import { straysOf } from './survey.ts';

/** The whole graph is searched again whenever its events have grown by this factor. */
const GROWTH_BETWEEN_SEARCHES = 1.1;
/** Searches differ by up to this share of their saving by luck alone. */
const LUCK = 0.01;
/** About how often mending visits each event, which sets the pace of its progress. */
const USUAL_VISITS = 30;

/** The same ids, but with those that fell free in place of new ones. */
function reuseIds({ labels }: Partition, count: number): Partition {
  const used = new Set(labels);
  const free = [...range(count).filter((id) => !used.has(id))];
  return { labels: labels.map((id) => (id < count ? id : (free.shift() as number))), count };
}

/** A new search's result, under the ids of `known`. */
function* underIds(
  found: Communities,
  known: Partition,
  network: StaticGraph,
  isCountFixed: boolean,
): Work<Communities> {
  const matched = idsFor(known, chosenOf(found));
  const ids = isCountFixed ? reuseIds(matched, known.count) : matched;
  const [chosen] = yield* describeLevels(network, [coarsen(chosenOf(found), ids)]);
  const levels = found.levels.with(found.level, chosen);
  return communitiesOf({
    ...found,
    levels,
    posteriors: yield* renameClusters(found.posteriors, ids.labels),
  });
}

/** The communities after events and nodes were added. Ids stay, and unless K is fixed, those that end are not used again. */
export async function updateCommunities(
  merged: MergedGraph,
  before: Communities,
  options: CommunityOptions,
): Promise<Communities> {
  const { graph } = merged;
  const pause = openEndedPause(options, 'communities', USUAL_VISITS * graph.eventCount);
  const random = new Random(deriveSeed(options.seed ?? 0, graph.eventCount));
  const network = await perform(pairsOf(graph), pause);
  const parts = await perform(partsOf(network), pause);
  const isCountFixed = typeof options.clusters === 'number';
  const { chosen, posteriors } = await perform(
    mend({ network, parts, merged, before, isCountFixed, random }),
    pause,
  );
  const levels = await perform(
    describeLevels(network, followLevels(network, before, chosen)),
    pause,
  );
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
  await pause(Infinity);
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
    has > Math.max(had + LUCK * Math.abs(had), 0)
  )
    return atOnce(underIds(found, chosenOf(before), network, isCountFixed));
  return { ...mended, searchedEvents: graph.eventCount };
}
