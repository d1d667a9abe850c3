import type { Matrix, Random, RunOptions } from '@driftgraph/core';
import { type Work, waitFor } from '@driftgraph/core/internal';
import { kmeans } from '../points/kmeans.ts';
import { partNetworksOf, rowsOf } from './arrange.ts';
import { divide } from './divide.ts';
import { joinFeatures } from './join-features.ts';
import { type Partition, parentsOf, sizesOf } from './partition.ts';
import type { Posteriors } from './posteriors.ts';
import { chooseLikeliest, posteriorsOf } from './sampling.ts';
import type { Survey } from './survey.ts';

/** What the stages of one search share. */
export interface Run extends Pick<RunOptions, 'threads' | 'signal'> {
  readonly random: Random;
  /** No community may end empty. */
  readonly isCountFixed: boolean;
}

const RESTARTS = 20;

/** Settles the borders of a level by its posteriors. */
export function* settle(
  { network, parts, features }: Survey,
  level: Partition,
  { random, isCountFixed }: Run,
  embedding?: Matrix,
): Work<Posteriors> {
  const posteriors = yield* posteriorsOf(network, level, parts, { features, embedding }, random);
  chooseLikeliest(posteriors, isCountFixed ? sizesOf(level) : undefined);
  return posteriors;
}

/**
 * Settles a level above the blocks. A block that straddles two fields must go to one of them whole,
 * so an embedding, if there is one, groups the nodes afresh into as many communities.
 */
export function* settleCoarse(survey: Survey, level: Partition, run: Run): Work<Posteriors> {
  const { network, parts, features, embed } = survey;
  const embedding = embed && (yield* waitFor(embed()));
  // An embedding tells apart no more groups than it has columns.
  if (!embedding || level.count - parts.count >= embedding.columns)
    return yield* settle(survey, level, run);
  const { random, threads, signal } = run;
  const counts = sizesOf(parentsOf(level, parts));
  const points = features ? joinFeatures(embedding, features, network) : embedding;
  const regrouped = yield* divide(
    partNetworksOf(network),
    parts,
    function* (_, nodes) {
      const count = counts[parts.labels[nodes[0]]];
      const options = {
        clusters: count,
        restarts: RESTARTS,
        seed: random.below(2 ** 32),
        threads,
        signal,
      };
      const { assignments } = yield* waitFor(kmeans(rowsOf(points, nodes), options));
      return { labels: assignments, count };
    },
    (_, part) => counts[part] > 1,
  );
  return yield* settle({ ...survey, features: undefined }, regrouped, run, points);
}
