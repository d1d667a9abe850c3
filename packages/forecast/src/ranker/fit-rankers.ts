import { createPacer, deriveSeed, type RunOptions } from '@driftgraph/core';
import { resolveThreads } from '@driftgraph/kernels/internal';
import { Activity, fitActivity } from '../history/activity.ts';
import type { History } from '../history/history.ts';
import type { Task } from '../queries.ts';
import { type Course, FULL_LIST } from '../recipes.ts';
import type { Timeline } from '../timeline.ts';
import { createDescriber, ExampleSet } from './examples.ts';
import { type TrainedRanker, trainRanker } from './train-ranker.ts';

interface Plan extends RunOptions {
  readonly courses: Partial<Record<Task, Course>>;
  /** The steps at which validation starts and ends. */
  readonly validStart: number;
  readonly validEnd: number;
  /** How many events pass before the history takes them in. Default 1. */
  readonly horizon?: number;
  /** 2 learns only the forward queries. */
  readonly stride?: number;
}

const VALIDATION_SHARE = 0.1;
const ACTIVITY_SAMPLES = 8192;

/** Takes an empty history through training and validation once, and learns from what it sees. */
export async function fitRankers(
  timeline: Timeline,
  history: History,
  plan: Plan,
): Promise<{ rankers: Partial<Record<Task, TrainedRanker>>; activity: Float32Array }> {
  const { validStart, validEnd, horizon = 1, stride = 1, seed = 0 } = plan;
  const { graph, relations, offsets } = timeline;
  const pace = createPacer(plan);
  const lessons = (Object.entries(plan.courses) as [Task, Course][]).map(([task, course]) => {
    const describer = createDescriber(task, history);
    const training = { task, stride, from: 1, to: validStart, most: course.events };
    const validation = {
      task,
      stride,
      from: validStart,
      to: validEnd,
      most: VALIDATION_SHARE * course.events,
    };
    return {
      task,
      course,
      training: new ExampleSet(timeline, describer, training, course.sampling, deriveSeed(seed, 1)),
      validation: new ExampleSet(timeline, describer, validation, FULL_LIST, deriveSeed(seed, 2)),
    };
  });
  const activity = new Activity(history);
  const samples: Float64Array[] = [];
  // An odd spacing takes forward and inverse events in turn. They come from the later half.
  const spacing = stride * (Math.floor(offsets[validStart] / 2 / stride / ACTIVITY_SAMPLES) | 1);
  let sampled = 2 * Math.floor(offsets[validStart] / 4);

  for (let step = 1; step < validEnd; step++) {
    if (offsets[step] - offsets[history.step] >= 2 * horizon || step === 1)
      history.advance(timeline, step);
    for (const { training, validation } of lessons)
      (step < validStart ? training : validation).gather(step);
    for (; step < validStart && sampled < offsets[step + 1]; sampled += spacing) {
      samples.push(activity.partsOf(graph.sources[sampled], relations[sampled]).slice());
    }
    await pace({ phase: 'history', done: step + 1, total: validEnd });
  }
  history.advance(timeline, validEnd);

  const rankers: Partial<Record<Task, TrainedRanker>> = {};
  for (const { task, course, training, validation } of lessons) {
    const examples = {
      shape: training.shape,
      training: training.batches,
      validation: validation.batches,
    };
    const run = { seed: deriveSeed(seed, 3), threads: resolveThreads(plan.threads) };
    rankers[task] = await trainRanker(examples, course, run, pace);
  }
  return { rankers, activity: fitActivity(samples) };
}
