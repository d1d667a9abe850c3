import { type Progress, Random } from '@driftgraph/core';
import { mean, sum } from 'd3-array';
import type { Predictor } from '../predictor.ts';
import { Lists } from '../ranker/lists.ts';
import { trainRanker } from '../ranker/train-ranker.ts';
import { FOR_HAZARDS } from '../recipes.ts';
import type { Clock } from './clock.ts';
import {
  chanceOf,
  cumulativeHazards,
  describeHazards,
  HAZARD_SHAPE,
  type Hazards,
  spanEnd,
} from './hazards.ts';
import { cutsBetween, drawTriples, findOutcomes } from './trials.ts';

const MOST_SPANS = 6;
const BATCHES = 256;

/** Learns the hazards from what became of some triples, asked about between steps `from` and `to`. */
export async function fitHazards(
  predictor: Predictor,
  clock: Clock,
  { from, to, seed }: { from: number; to: number; seed: number },
  pace: (progress: Progress) => Promise<void>,
): Promise<Hazards> {
  const random = new Random(seed);
  const cuts = cutsBetween(clock, from, to);
  const batches = Array.from(
    { length: Math.min(BATCHES, 8 * cuts.length) },
    () => new Lists(HAZARD_SHAPE),
  );
  let spans = 1;
  for (const [done, cut] of cuts.entries()) {
    const triples = drawTriples(predictor.moveTo(cut), random);
    const add = describeHazards(predictor, clock, triples);
    const left = clock.ticks[to - 1] - clock.ticks[cut - 1] + 1e-9;
    const ends = Array.from({ length: MOST_SPANS }, (_, span) => spanEnd(span))
      .filter((periods) => periods <= left)
      .map((periods) => clock.stepAfter(cut, periods));
    spans = Math.max(spans, ends.length);
    findOutcomes(predictor, triples, ends.at(-1) ?? cut).forEach((first, at) => {
      for (let span = 0; span < ends.length && first >= (ends[span - 1] ?? 0); span++) {
        add(batches[random.below(batches.length)], at, span, first < ends[span]);
      }
    });
    await pace({ phase: 'chances', done: done + 1, total: cuts.length });
  }
  const training = batches.filter(({ queries }) => queries.count > 0);
  const quietly = (progress: Progress) => pace({ ...progress, phase: 'chances' });
  const examples = { shape: HAZARD_SHAPE, training, validation: [] };
  return { ranker: (await trainRanker(examples, FOR_HAZARDS, { seed }, quietly)).state, spans };
}

/** How the chances of happening within one period compare with what happened. */
export interface Calibration {
  /** The mean distance between the two over the bins, weighted by their forecasts. */
  readonly error: number;
  /** For the forecasts of each range of chance: their number, mean chance, and the share that came true. */
  readonly bins: { forecasts: number; chance: number; happened: number }[];
}

const BIN_ENDS = [0.01, 0.03, 0.1, 0.2, 0.4, 0.6, 0.8, 1];

/** Collects forecasts as a predictor moves on, and compares them with what came. */
export class CalibrationCheck {
  readonly #bins = BIN_ENDS.map((): { chance: number; happened: number }[] => []);
  readonly #random = new Random(0);

  add(predictor: Predictor, clock: Clock, hazards: Hazards): void {
    const triples = drawTriples(predictor, this.#random);
    const firsts = findOutcomes(predictor, triples, clock.stepAfter(predictor.history.step, 1));
    cumulativeHazards(predictor, clock, hazards, triples, 1).forEach((hazard, at) => {
      const chance = chanceOf(hazard);
      const happened = Number(firsts[at] < Infinity);
      this.#bins[BIN_ENDS.findIndex((end) => chance <= end)].push({ chance, happened });
    });
  }

  /** There is none without a forecast. */
  get result(): Calibration | undefined {
    const bins = this.#bins
      .filter((bin) => bin.length > 0)
      .map((bin) => ({
        forecasts: bin.length,
        chance: mean(bin, ({ chance }) => chance) as number,
        happened: mean(bin, ({ happened }) => happened) as number,
      }));
    const distance = sum(bins, (bin) => bin.forecasts * Math.abs(bin.chance - bin.happened));
    return bins.length > 0
      ? { error: distance / sum(bins, (bin) => bin.forecasts), bins }
      : undefined;
  }
}
