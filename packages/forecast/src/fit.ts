import {
  checkChoice,
  checkInteger,
  checkNumber,
  checkOptions,
  InputError,
  type OptionNames,
  RUN_OPTIONS,
  type RunOptions,
} from '@driftgraph/core';
import type { RankingScores } from '@driftgraph/eval';
import { asGraph, type FactSplits, Facts, type GraphInput } from '@driftgraph/temporal-graph';
import { choosePeriod } from './chance/clock.ts';
import type { Calibration } from './chance/fit-hazards.ts';
import { Forecaster } from './forecaster.ts';
import { factsOfEvents } from './newer-facts.ts';
import type { Knowledge } from './parts.ts';
import { Predictor } from './predictor.ts';
import { scoreSample, watchCalibration } from './protocols/held-out.ts';
import { type Periods, splitEvents, splitFacts } from './protocols/splits.ts';
import { TASKS, type Task } from './queries.ts';
import type { Epoch } from './ranker/train-ranker.ts';
import { trainForecaster } from './train.ts';

export interface ForecasterOptions extends RunOptions {
  /** What is trained longest, and scored. Default: `relation` for facts. Events have only `entity`. */
  task?: Task;
  /** The length of a snapshot of facts, or of the periods that a log's forecasts look ahead by. */
  every?: number;
  epochs?: number;
  learningRate?: number;
}

export const FORECASTER_OPTIONS: OptionNames<ForecasterOptions> = {
  ...RUN_OPTIONS,
  task: true,
  every: true,
  epochs: true,
  learningRate: ['lr'],
};

/** Both-way and filtered, on a sample of the queries. There is no `test` where the splits had none. */
interface SampleScores {
  readonly valid: RankingScores;
  readonly test?: RankingScores;
}

export interface ForecasterFit extends SampleScores {
  readonly model: Forecaster;
  /** What the counts that make the shortlists score on the same queries. */
  readonly baseline: SampleScores;
  /** Of the chances of happening, on the test period, if that is a whole period long. */
  readonly calibration?: Calibration;
  readonly epochs: Epoch[];
  /** The epoch that was kept, from 1. It is 0 when none beat counting, and the model then counts. */
  readonly bestEpoch: number;
}

function prepare(data: GraphInput | Facts | FactSplits, every?: number): Periods & Knowledge {
  if (data instanceof Facts || Object(data).train instanceof Facts) {
    return splitFacts(data as Facts | FactSplits, every);
  }
  const graph = asGraph('fitForecaster', data as GraphInput);
  const periods = splitEvents(factsOfEvents(graph));
  const period = every ?? choosePeriod(periods.timeline, periods.validStart);
  return {
    ...periods,
    log: { directed: graph.directed, period: checkNumber('every', period, 1e-9) },
  };
}

/**
 * Trains a forecaster of events or facts on their first 80%, picks its epoch on the next 10%, and
 * scores it on the rest. The model knows them all.
 *
 * @example const { model, test } = await fitForecaster(await readEvents('calls.csv'));
 */
export async function fitForecaster(
  data: GraphInput | Facts | FactSplits,
  options: ForecasterOptions = {},
): Promise<ForecasterFit> {
  checkOptions('fitForecaster', options, FORECASTER_OPTIONS);
  if (options.epochs !== undefined) checkInteger('epochs', options.epochs);
  if (options.learningRate !== undefined) checkNumber('learningRate', options.learningRate, 0, 1);
  const periods = prepare(data, options.every);
  const { facts, every, log, timeline, validStart, testStart } = periods;
  const task = checkChoice('task', options.task ?? (log ? 'entity' : 'relation'), TASKS);
  if (log && task === 'relation') {
    throw new InputError('A log of events has no relations to forecast. Leave the task out.');
  }
  const { weights, epochs, bestEpoch } = await trainForecaster(periods, { ...options, task, log });
  const parts = { facts, every, log, ...weights };

  const predictor = new Predictor(timeline, parts, log?.directed === false);
  const calibration = watchCalibration(predictor, parts, testStart);
  const score = (phase: string, from: number, to: number) =>
    scoreSample(predictor, { task, from, to, phase }, calibration.pass, options);
  const end = timeline.times.length;
  const valid = await score('validation', validStart, testStart);
  const test = testStart < end ? await score('test', testStart, end) : undefined;
  return {
    model: new Forecaster(parts),
    valid: valid.model,
    test: test?.model,
    baseline: { valid: valid.baseline, test: test?.baseline },
    calibration: calibration.result(),
    epochs,
    bestEpoch,
  };
}
