import {
  checkInteger,
  createPacer,
  type OptionNames,
  RUN_OPTIONS,
  type RunOptions,
} from '@driftgraph/core';
import type { TemporalGraph } from '@driftgraph/temporal-graph';
import type { Encoder, Pairs } from '../backbone.ts';
import { type LinkScores, rankAmong, ScoreSheet } from './link-scores.ts';
import { FIRST_RANDOM_PAIR, Negatives, TRUE_PAIR } from './negatives.ts';
import { SeenPairs } from './seen-pairs.ts';
import { nextTimeBoundary, type TimeSplit } from './time-split.ts';

export interface SplitScores extends LinkScores {
  readonly events: number;
  /** The baseline that predicts just the pairs seen so far, on the same negatives. */
  readonly seenPairs: LinkScores;
}

export interface LinkReport {
  readonly validation: SplitScores;
  readonly test: SplitScores;
  /** True if no node of the training events is both a source and a target, as with users and items. */
  readonly twoSided: boolean;
  readonly trainingEvents: number;
}

export interface ScoreLinksOptions extends RunOptions {
  /** How many random negatives each event is ranked among, or `all` of them. Default 20. */
  readonly candidates?: number | 'all';
  /** How many events are predicted before they are observed. Those of one time stay together. Default 200. */
  readonly horizon?: number;
}

export interface ProtocolOptions extends ScoreLinksOptions {
  /** The proportions of training, validation and the test. Default `[70, 15, 15]`. */
  readonly split?: readonly number[];
}

export const PROTOCOL_OPTIONS: OptionNames<ProtocolOptions> = {
  ...RUN_OPTIONS,
  candidates: true,
  horizon: true,
  split: true,
};

/** What the protocol needs of a model. */
export interface LinkScorer extends Pick<Encoder, 'observe'> {
  score(pairs: Pairs): ArrayLike<number> | Promise<ArrayLike<number>>;
  /** Where `score` is ln P(target | source): ln P(source), to compare pairs of different sources. */
  scoreSource?(source: number): number;
}

/** Applies the defaults and throws on a bad value. */
export function scoringSettings({ candidates = 20, horizon = 200 }: ScoreLinksOptions): {
  candidates: number | 'all';
  horizon: number;
} {
  return {
    candidates: candidates === 'all' ? candidates : checkInteger('candidates', candidates, 1, 1000),
    horizon: checkInteger('horizon', horizon),
  };
}

/** Scores a model that knows `split.training`, and the baseline, on the later events as they come. */
export async function scoreSplit(
  model: LinkScorer,
  { training, validation, test }: TimeSplit,
  options: ScoreLinksOptions,
): Promise<{ validation: SplitScores; test: SplitScores }> {
  const { candidates, horizon } = scoringSettings(options);
  const drawn = candidates === 'all' ? 1 : candidates;
  const stride = FIRST_RANDOM_PAIR + drawn;
  const pace = createPacer(options);
  const seen = new SeenPairs(training);
  const reached = [training, validation, test].map((part) => part.destinations());
  const destinations = [...training.ids.keys()].filter((node) =>
    reached.some((part) => part[node]),
  );
  const negatives = new Negatives(destinations, seen, options.seed);
  const degrees = training.degrees();

  async function fill(sheet: ScoreSheet, scorer: LinkScorer, events: TemporalGraph, pairs: Pairs) {
    const scores = await scorer.score(pairs);
    const ofSource = (pair: number) => scorer.scoreSource?.(pairs.sources[pair]) ?? 0;
    for (let first = 0; first < scores.length; first += stride) {
      sheet.add(scores, first, ofSource);
      if (candidates === 'all') continue;
      const own = scores[first + TRUE_PAIR];
      sheet.ranks.push(rankAmong(scores, own, first + FIRST_RANDOM_PAIR, first + stride));
    }
    for (const all of candidates === 'all' ? negatives.listAll(events) : []) {
      const rivals = await scorer.score(all);
      sheet.ranks.push(rankAmong(rivals, rivals[0], 1, rivals.length));
    }
  }

  async function scorePart(part: TemporalGraph, phase: string): Promise<SplitScores> {
    const [ofModel, ofBaseline] = [new ScoreSheet(), new ScoreSheet()];
    for (let done = 0; done < part.eventCount; ) {
      const events = part.slice(done, nextTimeBoundary(part, done + horizon));
      const pairs = negatives.draw(events, drawn);
      await fill(ofModel, model, events, pairs);
      await fill(ofBaseline, seen, events, pairs);
      await model.observe?.(events);
      seen.observe(events);
      done += events.eventCount;
      await pace({ phase, done, total: part.eventCount });
    }
    const hasNewNode = (event: number) =>
      !degrees[part.sources[event]] || !degrees[part.targets[event]];
    const seenPairs = ofBaseline.summarise(hasNewNode);
    return { events: part.eventCount, ...ofModel.summarise(hasNewNode), seenPairs };
  }

  return {
    validation: await scorePart(validation, 'validation'),
    test: await scorePart(test, 'test'),
  };
}
