import { createPacer, Random, type RunOptions } from '@driftgraph/core';
import { type RankingScores, rankAnswer, scoreRanks } from '@driftgraph/eval';
import { Clock } from '../chance/clock.ts';
import { type Calibration, CalibrationCheck } from '../chance/fit-hazards.ts';
import { cutsBetween } from '../chance/trials.ts';
import type { Parts } from '../parts.ts';
import type { Predictor } from '../predictor.ts';
import { batchOf, type Task } from '../queries.ts';
import { queryDrawer } from '../ranker/examples.ts';

const SAMPLED_EVENTS = 5000;

/** Checks the chances over the steps from `from` on. Call `pass` before the predictor moves to a step. */
export function watchCalibration(
  predictor: Predictor,
  { hazards, log }: Pick<Parts, 'hazards' | 'log'>,
  from: number,
): { pass(step: number): void; result(): Calibration | undefined } {
  const { timeline } = predictor;
  const clock = new Clock(timeline, log?.period);
  const cuts = from < timeline.times.length ? cutsBetween(clock, from, timeline.times.length) : [];
  const check = new CalibrationCheck();
  const pass = (step: number) => {
    while (cuts[0] <= step) check.add(predictor.moveTo(cuts.shift() as number), clock, hazards);
  };
  return { pass, result: () => check.result };
}

/**
 * Both-way filtered scores of the ranker and of its shortlists' own order, on a sample of the steps
 * `from` to `to` − 1. An answer outside the shortlist takes the mean rank of all others.
 */
export async function scoreSample(
  predictor: Predictor,
  { task, from, to, phase }: { task: Task; from: number; to: number; phase: string },
  beforeStep: (step: number) => void,
  run: RunOptions,
): Promise<{ model: RankingScores; baseline: RankingScores }> {
  const { timeline } = predictor;
  const pace = createPacer(run);
  const draw = queryDrawer(timeline, { task, from, to, most: SAMPLED_EVENTS }, new Random(0));
  const [ofModel, ofBaseline]: number[][] = [[], []];
  for (let step = from; step < to; step++) {
    beforeStep(step);
    const queries = draw(step);
    if (queries.length === 0) continue;
    const rankings = predictor
      .moveTo(step)
      .rank(task, batchOf(step, queries), { time: timeline.times[step] });
    const all = task === 'entity' ? timeline.graph.nodeCount : 2 * timeline.relationCount;
    rankings.forEach(({ candidates, probabilities }, row) => {
      const places = queries[row].answers.map((answer) => candidates.indexOf(answer));
      const truths = places.filter((place) => place >= 0);
      const unlisted = (candidates.length + 1 + all) / 2;
      for (const place of places) {
        ofModel.push(place < 0 ? unlisted : rankAnswer(probabilities, place, truths).filtered);
        ofBaseline.push(
          place < 0 ? unlisted : 1 + place - truths.filter((other) => other < place).length,
        );
      }
    });
    await pace({ phase, done: step + 1 - from, total: to - from });
  }
  return { model: scoreRanks(ofModel), baseline: scoreRanks(ofBaseline) };
}
