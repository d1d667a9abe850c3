import { createPacer, deriveSeed, type RunOptions, withDefaults } from '@driftgraph/core';
import { Clock } from './chance/clock.ts';
import { fitHazards } from './chance/fit-hazards.ts';
import { History, takeSurvey } from './history/history.ts';
import type { Knowledge, Weights } from './parts.ts';
import { Predictor } from './predictor.ts';
import type { Periods } from './protocols/splits.ts';
import type { Task } from './queries.ts';
import { fitRankers } from './ranker/fit-rankers.ts';
import type { Recipe, TrainedRanker } from './ranker/train-ranker.ts';
import { type Course, FOR_ENTITIES, FOR_EVENTS, FOR_RELATIONS, lighter } from './recipes.ts';

export interface TrainingPlan extends RunOptions, Partial<Pick<Recipe, 'epochs' | 'learningRate'>> {
  /** The ranker that gets the time, and the options above. Without it, none does. */
  readonly task?: Task;
  readonly log?: Knowledge['log'];
}

export interface Training extends Omit<TrainedRanker, 'state'> {
  readonly weights: Weights;
}

/** Learns all of a forecaster's weights from the steps before the test. The epochs are the task's. */
export async function trainForecaster(periods: Periods, plan: TrainingPlan): Promise<Training> {
  const { timeline, validStart, testStart } = periods;
  const { relationCount, graph, offsets } = timeline;
  const { task, log, seed = 0 } = plan;
  const courseFor = (own: Task, course: Course) =>
    own === task ? withDefaults(course, plan) : lighter(course);
  const courses = {
    entity: courseFor('entity', log ? FOR_EVENTS : FOR_ENTITIES),
    ...(!log && { relation: courseFor('relation', FOR_RELATIONS) }),
  };
  const survey = takeSurvey(timeline, validStart);
  const lessons = { ...plan, courses, validStart, validEnd: testStart };
  const { rankers, activity } = await fitRankers(
    timeline,
    new History(graph.ids, relationCount, survey),
    lessons,
  );
  const states = Object.entries(rankers).map(([name, { state }]) => [name, state]);
  const learnt = { survey, activity, rankers: Object.fromEntries(states) };

  // Chances drift, so they are learnt from the later half of what came before the test.
  const from = Math.max(Math.min(graph.times[offsets[testStart] >> 1], validStart), 1);
  const hazards = await fitHazards(
    new Predictor(timeline, learnt, log?.directed === false),
    new Clock(timeline, log?.period),
    { from, to: testStart, seed: deriveSeed(seed, 4) },
    createPacer(plan),
  );
  const { epochs, bestEpoch } = rankers[task ?? 'entity'] as TrainedRanker;
  return { weights: { ...learnt, hazards }, epochs, bestEpoch };
}
