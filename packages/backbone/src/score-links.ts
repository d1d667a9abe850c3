import { checkInteger, createPacer, Random, type RunOptions, rowOf } from '@driftgraph/core';
import { averagePrecision, rocAuc } from '@driftgraph/eval';
import type { TemporalGraph } from '@driftgraph/temporal-graph';
import type { Encoder, Pairs } from './backbone.ts';
import { drawPairs, FIRST_RANDOM_PAIR, HISTORICAL_PAIR, TRUE_PAIR } from './link-negatives.ts';
import { SeenPairs } from './seen-pairs.ts';
import { nextTimeBoundary, type TimeSplit } from './time-split.ts';

export interface PairScores {
  readonly averagePrecision: number;
  readonly auc: number;
}

/** Each event against one random negative, apart from the two that say otherwise. */
export interface LinkScores extends PairScores {
  /** The mean reciprocal rank of the true target among its `candidates` random negatives. */
  readonly mrr: number;
  /** Each event against one node that its source met earlier. */
  readonly historical: PairScores;
}

export interface SplitScores extends LinkScores {
  readonly events: number;
  /** The baseline that predicts just the pairs seen so far, on the same negatives. */
  readonly seenPairs: LinkScores;
}

export interface ScoreLinksOptions extends RunOptions {
  /** How many random negatives each event is ranked among. Default 20. */
  readonly candidates?: number;
  /** How many events are predicted before they are observed. Those of one time stay together. Default 200. */
  readonly horizon?: number;
}

/** Applies the defaults and throws on a bad value. */
export function scoringSettings({ candidates = 20, horizon = 200 }: ScoreLinksOptions): {
  candidates: number;
  horizon: number;
} {
  return {
    candidates: checkInteger('candidates', candidates, 1, 1000),
    horizon: checkInteger('horizon', horizon),
  };
}

/** Collects what the metrics need from each event's scores. */
class Tally {
  readonly #true: number[] = [];
  readonly #random: number[] = [];
  readonly #historical: number[] = [];
  #reciprocalRanks = 0;

  add(scores: ArrayLike<number>, stride: number): void {
    for (let first = 0; first < scores.length; first += stride) {
      const own = scores[first + TRUE_PAIR];
      this.#true.push(own);
      this.#historical.push(scores[first + HISTORICAL_PAIR]);
      this.#random.push(scores[first + FIRST_RANDOM_PAIR]);
      let rank = 1;
      for (let at = first + FIRST_RANDOM_PAIR; at < first + stride; at++) {
        rank += scores[at] === own ? 0.5 : Number(scores[at] > own);
      }
      this.#reciprocalRanks += 1 / rank;
    }
  }

  summarise(): LinkScores {
    const count = this.#true.length;
    const truth = new Uint8Array(2 * count).fill(1, 0, count);
    const against = (negatives: number[]): PairScores => {
      const scores = this.#true.concat(negatives);
      return { averagePrecision: averagePrecision(truth, scores), auc: rocAuc(truth, scores) };
    };
    return {
      ...against(this.#random),
      mrr: this.#reciprocalRanks / count,
      historical: against(this.#historical),
    };
  }
}

/** The encoder's own scores or, if it has none, −‖z_source − z_target‖². */
export async function scorePairs(encoder: Encoder, pairs: Pairs): Promise<ArrayLike<number>> {
  const scores = encoder.score ? await encoder.score(pairs) : await closeness(encoder, pairs);
  if (scores.length !== pairs.times.length) {
    throw new Error(`The backbone gave ${scores.length} scores for ${pairs.times.length} pairs.`);
  }
  for (let pair = 0; pair < scores.length; pair++) {
    if (Number.isNaN(scores[pair])) throw new Error('The backbone gave a pair the score NaN.');
  }
  return scores;
}

async function closeness(encoder: Encoder, { sources, targets }: Pairs): Promise<Float64Array> {
  const table = await encoder.embeddings();
  return Float64Array.from(sources, (source, pair) => {
    const target = rowOf(table, targets[pair]);
    return -rowOf(table, source).reduce((sum, value, i) => sum + (value - target[i]) ** 2, 0);
  });
}

/**
 * Scores an encoder that was created on `split.training`. It predicts the later events a few at a
 * time and observes them afterwards. In the end it is put back as it was.
 */
export async function scoreLinks(
  encoder: Encoder,
  { training, validation, test }: TimeSplit,
  options: ScoreLinksOptions = {},
): Promise<{ validation: SplitScores; test: SplitScores }> {
  const { candidates, horizon } = scoringSettings(options);
  const pace = createPacer(options);
  const seen = new SeenPairs(training);
  const reached = [training, validation, test].map((part) => part.destinations());
  const destinations = [...training.ids.keys()].filter((node) =>
    reached.some((part) => part[node]),
  );
  const negatives = { destinations, seen, random: new Random(options.seed) };

  const scorePart = async (part: TemporalGraph, phase: string): Promise<SplitScores> => {
    const [model, baseline] = [new Tally(), new Tally()];
    for (let done = 0; done < part.eventCount; ) {
      const events = part.slice(done, nextTimeBoundary(part, done + horizon));
      const pairs = drawPairs(events, candidates, negatives);
      model.add(await scorePairs(encoder, pairs), FIRST_RANDOM_PAIR + candidates);
      baseline.add(seen.score(pairs), FIRST_RANDOM_PAIR + candidates);
      await encoder.observe?.(events);
      seen.observe(events);
      done += events.eventCount;
      await pace({ phase, done, total: part.eventCount });
    }
    return { events: part.eventCount, ...model.summarise(), seenPairs: baseline.summarise() };
  };

  const trained = await encoder.save();
  try {
    return {
      validation: await scorePart(validation, 'validation'),
      test: await scorePart(test, 'test'),
    };
  } finally {
    await encoder.restore(trained);
  }
}
