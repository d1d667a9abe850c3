import type { Work } from '@driftgraph/core/internal';
import { partNetworksOf } from './arrange.ts';
import { levelsAbove } from './levels.ts';
import { louvain } from './louvain.ts';
import {
  largestOf,
  membersOf,
  nodesOf,
  nodesWhere,
  type Partition,
  parentsOf,
  sizesOf,
} from './partition.ts';
import {
  assignmentsOf,
  certainPosteriors,
  copyShares,
  guessAmong,
  type Posteriors,
  SLOTS,
  setShare,
} from './posteriors.ts';
import { proposeWithin } from './propose-within.ts';
import { cutUp, mergeDown } from './resize.ts';
import { type Run, settle, settleCoarse } from './settle.ts';
import { restrictSurvey, type Survey } from './survey.ts';

/**
 * How many parts, from the largest, get clusters of their own: those that come to half a cluster's
 * share of the nodes, and then as many as the larger ones leave room for.
 */
function* partsWithRoom(
  { network, parts, blocks }: Survey,
  count: number,
  { random }: Run,
): Work<number> {
  const members = membersOf(parts);
  const subnetwork = partNetworksOf(network);
  const blockCounts = sizesOf(parentsOf(blocks, parts));
  let [kept, taken] = [0, 0];
  for (; kept < Math.min(parts.count, count); kept++) {
    const nodes = nodesOf(members, kept);
    if (taken >= count && 2 * count * nodes.length < members.starts[kept + 1]) break;
    // A part without blocks would be cut by modularity.
    taken +=
      blockCounts[kept] > 1
        ? blockCounts[kept]
        : (yield* louvain(yield* subnetwork(nodes), 1, random)).count;
  }
  return kept;
}

/** Cuts settled communities further than the ties support. A node is as likely in one piece as in another. */
function* cutUnsupported(
  survey: Survey,
  level: Partition,
  count: number,
  run: Run,
): Work<Posteriors> {
  const posteriors = yield* settle(survey, level, run);
  const settled = { labels: assignmentsOf(posteriors), count: level.count };
  const pieces = yield* cutUp(survey.network, settled, count, run.random);
  const pieceCounts = sizesOf(parentsOf(pieces, settled));
  for (let node = 0; node < pieces.labels.length; node++) {
    const share = posteriors.shares[SLOTS * node] / pieceCounts[settled.labels[node]];
    setShare(posteriors, node, pieces.labels[node], share);
  }
  return posteriors;
}

/** `count` communities, made between the two levels that have fewer and more. */
function* betweenLevels(survey: Survey, count: number, run: Run): Work<Posteriors> {
  const { network, parts, blocks } = survey;
  if (count === blocks.count) return yield* settle(survey, blocks, run);
  if (count > blocks.count) {
    const finer = yield* proposeWithin(network, blocks, run.random, { threads: run.threads });
    if (count > finer.count) return yield* cutUnsupported(survey, finer, count, run);
    return yield* settle(survey, yield* mergeDown(network, finer, blocks, count), run);
  }
  const above = yield* levelsAbove(network, blocks, parts, run.random);
  const levels = [parts, ...above, blocks];
  const finer = levels.findIndex((level) => level.count >= count);
  const merged = yield* mergeDown(network, levels[finer], levels[Math.max(finer - 1, 0)], count);
  return yield* settleCoarse(survey, merged, run);
}

/**
 * Exactly `count` communities. Parts that get no room are put, as a guess, where they blur least:
 * in the largest community of the smallest part that has room.
 */
export function* withCount(survey: Survey, count: number, run: Run): Work<Posteriors> {
  const { labels } = survey.parts;
  const kept = yield* partsWithRoom(survey, count, run);
  const nodes = nodesWhere(labels.length, (node) => labels[node] < kept);
  const found = yield* betweenLevels(yield* restrictSurvey(survey, nodes), count, run);
  const lastPart = assignmentsOf(found).filter((_, i) => labels[nodes[i]] === kept - 1);
  const sizes = sizesOf({ labels: lastPart, count });
  const host = sizes.indexOf(largestOf(sizes));
  const posteriors = certainPosteriors(labels);
  for (let node = 0; node < labels.length; node++)
    setShare(posteriors, node, host, guessAmong(count));
  copyShares(found, posteriors, nodes);
  return posteriors;
}
