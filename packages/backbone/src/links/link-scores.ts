import { averagePrecision, rocAuc } from '@driftgraph/eval';
import { FIRST_RANDOM_PAIR, HISTORICAL_PAIR, PAST_PAIR, TRUE_PAIR } from './negatives.ts';

export interface PairScores {
  readonly averagePrecision: number;
  readonly auc: number;
}

/** Each event against one random negative, apart from those that say otherwise. */
export interface LinkScores extends PairScores {
  /** The mean reciprocal rank of the true target among its `candidates` negatives. */
  readonly mrr: number;
  /** Each event against one node that its source met earlier. */
  readonly historical: PairScores;
  /** Each event against one pair that met earlier, whatever its source: DyGLib's historical negatives. */
  readonly pastPairs: PairScores;
  /** Only the events with an end that training did not see, if there are any. */
  readonly newNodes?: PairScores & { readonly mrr: number; readonly events: number };
}

/** The rank of score `own` among those from `from` to `to` − 1. A tie counts as half a place. */
export function rankAmong(
  scores: ArrayLike<number>,
  own: number,
  from: number,
  to: number,
): number {
  let rank = 1;
  for (let at = from; at < to; at++) rank += scores[at] === own ? 0.5 : Number(scores[at] > own);
  return rank;
}

function compare(positives: number[], negatives: number[]): PairScores {
  const truth = new Uint8Array(2 * positives.length).fill(1, 0, positives.length);
  const scores = positives.concat(negatives);
  return { averagePrecision: averagePrecision(truth, scores), auc: rocAuc(truth, scores) };
}

/** Collects what the metrics need from each event's scores. */
export class ScoreSheet {
  /** Each event's rank, which the caller adds. */
  readonly ranks: number[] = [];
  readonly #true: number[] = [];
  readonly #random: number[] = [];
  readonly #historical: number[] = [];
  readonly #wholeTrue: number[] = [];
  readonly #wholePast: number[] = [];

  /** Takes the event whose pairs start at `first`. `ofSource` makes scores compare across sources. */
  add(scores: ArrayLike<number>, first: number, ofSource: (pair: number) => number): void {
    this.#true.push(scores[first + TRUE_PAIR]);
    this.#random.push(scores[first + FIRST_RANDOM_PAIR]);
    this.#historical.push(scores[first + HISTORICAL_PAIR]);
    this.#wholeTrue.push(scores[first + TRUE_PAIR] + ofSource(first + TRUE_PAIR));
    this.#wholePast.push(scores[first + PAST_PAIR] + ofSource(first + PAST_PAIR));
  }

  summarise(hasNewNode: (event: number) => boolean): LinkScores {
    const among = (isTaken: (event: number) => boolean) => {
      const taken = (values: number[]) => values.filter((_, event) => isTaken(event));
      const ranks = taken(this.ranks);
      const mrr = ranks.reduce((sum, rank) => sum + 1 / rank, 0) / ranks.length;
      return { ...compare(taken(this.#true), taken(this.#random)), mrr };
    };
    const events = this.ranks.filter((_, event) => hasNewNode(event)).length;
    return {
      ...among(() => true),
      historical: compare(this.#true, this.#historical),
      pastPairs: compare(this.#wholeTrue, this.#wholePast),
      newNodes: events > 0 ? { ...among(hasNewNode), events } : undefined,
    };
  }
}
