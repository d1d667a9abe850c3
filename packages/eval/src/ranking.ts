import { counted, InputError } from '@driftgraph/core';

export interface Rank {
  /** Among all candidates. */
  readonly raw: number;
  /** Among the candidates that are not other right answers. */
  readonly filtered: number;
}

/** Fractions from 0 to 1. */
export interface RankingScores {
  readonly mrr: number;
  readonly hits1: number;
  readonly hits3: number;
  readonly hits10: number;
}

/** 1 for a rival that scores higher, ½ for a tie. A NaN on either side counts against the answer. */
const placesLost = (rival: number, own: number) => (rival < own ? 0 : rival === own ? 0.5 : 1);

/**
 * The rank of candidate `answer`, where a higher score is better and ties take their mean rank.
 * `truths` lists each right answer once; give those of the query's own time for the time-aware
 * filter. Truths past the end of `scores` are not candidates.
 *
 * @example rankAnswer([0.5, 0.2, 0.2], 1, [0, 1]) // { raw: 2.5, filtered: 1.5 }
 */
export function rankAnswer(
  scores: ArrayLike<number>,
  answer: number,
  truths: Iterable<number> = [],
): Rank {
  const own = scores[answer];
  if (own === undefined) {
    throw new InputError(
      `The answer ${answer} is not among the ${counted(scores.length, 'candidate')}.`,
    );
  }
  let raw = 1 - placesLost(own, own);
  for (let rival = 0; rival < scores.length; rival++) raw += placesLost(scores[rival], own);
  let filtered = raw;
  for (const truth of truths) {
    if (truth !== answer && truth < scores.length) filtered -= placesLost(scores[truth], own);
  }
  return { raw, filtered };
}

/**
 * The mean reciprocal rank, and the shares of the ranks that are at most 1, 3 and 10.
 *
 * @example scoreRanks([1, 4]) // { mrr: 0.625, hits1: 0.5, hits3: 0.5, hits10: 1 }
 */
export function scoreRanks(ranks: ArrayLike<number>): RankingScores {
  const list = Float64Array.from(ranks);
  if (list.length === 0 || !list.every((rank) => rank >= 1)) {
    throw new InputError('There must be one rank or more, each of at least 1.');
  }
  const mean = (value: (rank: number) => number) =>
    list.reduce((sum, rank) => sum + value(rank), 0) / list.length;
  const hits = (most: number) => mean((rank) => Number(rank <= most));
  return { mrr: mean((rank) => 1 / rank), hits1: hits(1), hits3: hits(3), hits10: hits(10) };
}
