import {
  checkInteger,
  checkOptions,
  createPacer,
  InputError,
  type OptionNames,
  RUN_OPTIONS,
  type RunOptions,
  type State,
  show,
} from '@driftgraph/core';
import type { Calibration, Epoch } from '@driftgraph/forecast';
import {
  type Periods,
  Predictor,
  type Queries,
  type Ranks,
  rankFacts,
  restoreWeights,
  type Scores,
  saveWeights,
  scorersOf,
  scoresOf,
  splitFacts,
  type Training,
  trainForecaster,
  watchCalibration,
} from '@driftgraph/forecast/internal';
import { type FactSplits, Facts } from '@driftgraph/temporal-graph';
import { type DeviceOptions, useDevice } from '@driftgraph/tensor';
import { takeCensus } from './census.ts';
import { type CheckpointOptions, type DecrlCheckpoint, START } from './checkpoint.ts';
import { allQueries, shortlistedQueries } from './lessons.ts';
import { DecrlModel } from './model.ts';
import { Network } from './network.ts';
import { presetOf } from './presets.ts';
import { resolveSettings, SETTING_OPTIONS, type Settings } from './settings.ts';
import { queriesPerStep } from './step-size.ts';
import { train } from './train.ts';

export interface DecrlOptions
  extends Partial<Settings>,
    RunOptions,
    DeviceOptions,
    CheckpointOptions {
  /** The length of a snapshot, in the facts' unit of time. Default: each time is a snapshot. */
  every?: number;
  /** Exactly this many, for the forecaster and for DECRL. Default: as suits each. */
  epochs?: number;
}

export const DECRL_OPTIONS: OptionNames<DecrlOptions> = {
  ...RUN_OPTIONS,
  ...SETTING_OPTIONS,
  device: true,
  every: true,
  epochs: true,
  onCheckpoint: true,
  checkpointSeconds: true,
  resume: true,
};

/** There is no `test` where the splits had none. */
export interface HeldOutScores {
  readonly valid: Scores;
  readonly test?: Scores;
}

export interface DecrlFit extends HeldOutScores {
  readonly model: DecrlModel;
  /** What decayed counts score on the same queries. */
  readonly baseline: HeldOutScores;
  /** Each test query's rank, or each validation query's where there is no test. */
  readonly ranks: Ranks;
  /** Of the chances of happening, on the test period. */
  readonly calibration?: Calibration;
  /** DECRL's, or the forecaster's without it. */
  readonly epochs: Epoch[];
  /** The epoch that was kept, from 1. It is 0 when none beat counting, and the model then counts. */
  readonly bestEpoch: number;
  /** The number of snapshots in each period. */
  readonly snapshots: { readonly train: number; readonly valid: number; readonly test: number };
  readonly device: string;
}

/** Trains the forecaster, unless a checkpoint has it. Later checkpoints must hold `saved` too. */
async function obtainForecaster(
  periods: Periods,
  settings: Settings,
  options: DecrlOptions,
): Promise<
  Training & { saved: Pick<DecrlCheckpoint, 'state'> & Pick<DecrlCheckpoint['meta'], 'forecaster'> }
> {
  const { resume, signal, onCheckpoint } = options;
  const forecaster = resume?.meta.forecaster;
  const task = presetOf(settings).corrects ? settings.task : undefined;
  const training =
    resume && forecaster
      ? { ...forecaster, weights: restoreWeights({ metadata: forecaster, arrays: resume.state }) }
      : await trainForecaster(periods, { ...options, task }).catch(async (error) => {
          if (signal?.aborted) await onCheckpoint?.(resume ?? { meta: START, state: {} });
          throw error;
        });
  const { epochs, bestEpoch, weights } = training;
  const { metadata, arrays } = saveWeights(weights);
  const saved = { forecaster: { ...metadata, epochs, bestEpoch }, state: arrays };
  await onCheckpoint?.({
    meta: { ...(resume?.meta ?? START), forecaster: saved.forecaster },
    state: { ...resume?.state, ...arrays },
  });
  return { epochs, bestEpoch, weights, saved };
}

/**
 * Trains the forecaster and DECRL, and scores them and the counting baseline. By default DECRL
 * corrects the forecaster. In the `paper` preset it answers its task alone. Plain facts are split by time.
 *
 * @example const { model, test } = await fitDecrl(facts, { task: 'entity', seed: 1 });
 */
export async function fitDecrl(
  data: Facts | FactSplits,
  options: DecrlOptions = {},
): Promise<DecrlFit> {
  if (!(data instanceof Facts || Object(data).train instanceof Facts)) {
    throw new InputError(
      `fitDecrl takes what readFacts or factsFromRecords gives, not ${show(data)}.`,
    );
  }
  checkOptions('fitDecrl', options, DECRL_OPTIONS);
  const wanted = resolveSettings(options);
  const { task } = wanted;
  const { corrects } = presetOf(wanted);
  const { seed = 0 } = options;
  if (options.epochs !== undefined) checkInteger('epochs', options.epochs);
  const pace = createPacer(options);
  const periods = splitFacts(data, options.every);
  const { facts, every, timeline, validStart, testStart } = periods;
  const end = timeline.times.length;
  const device = await useDevice(options.device, { threads: options.threads, heavy: !corrects });
  const batchSize = queriesPerStep(timeline, wanted);
  const { census, clusters, start } = await takeCensus(timeline, validStart, wanted, options);
  const settings = { ...wanted, clusters };
  const forecaster = await obtainForecaster(periods, settings, options);

  using judge = settings.without.includes('decrl')
    ? undefined
    : new Network(timeline, census, settings);
  let [{ epochs, bestEpoch }, weights, speaks] = [forecaster, {} as State, false];
  if (judge) {
    const context = { ...periods, task, batchSize, seed, judge, pace };
    const { mrrAlone, ...lessons } = corrects
      ? await shortlistedQueries(context, new Predictor(timeline, forecaster.weights))
      : allQueries(context);
    const { state, forecaster: meta } = forecaster.saved;
    const onCheckpoint =
      options.onCheckpoint &&
      ((own: DecrlCheckpoint) =>
        options.onCheckpoint?.({
          meta: { ...own.meta, forecaster: meta },
          state: { ...own.state, ...state },
        }));
    using learner = new Network(timeline, census, settings, { seed, start });
    ({ epochs, bestEpoch, weights } = await train(learner, {
      ...options,
      ...lessons,
      settings,
      seed,
      pace,
      onCheckpoint,
    }));
    speaks = epochs[bestEpoch - 1].validMrr > mrrAlone;
    if (!speaks && forecaster.bestEpoch === 0) bestEpoch = 0;
    judge.load(weights);
  }

  const predictor = new Predictor(timeline, forecaster.weights);
  const calibration = watchCalibration(predictor, forecaster.weights, testStart);
  const score = (queries: Queries) => {
    calibration.pass(queries.snapshot);
    if (judge && !corrects) return [...scorersOf(predictor, task, queries), judge.score(queries)];
    const rankings = predictor.moveTo(queries.snapshot).rank(task, queries);
    return scorersOf(
      predictor,
      task,
      queries,
      judge && speaks ? judge.refine(queries, rankings) : rankings,
    );
  };
  const rank = (phase: string, from: number, to: number) => {
    const pause = (done: number, total: number) => pace({ phase, done, total });
    return rankFacts({ timeline, task, batchSize, score, pause }, from, to);
  };
  const [countsValid, valid] = await rank('validation', validStart, testStart);
  const [countsTest, test]: (Ranks | undefined)[] = await rank('test', testStart, end);
  return {
    model: new DecrlModel({
      facts,
      every,
      settings,
      census,
      weights,
      speaks,
      forecaster: forecaster.weights,
    }),
    valid: scoresOf(valid),
    test: test && scoresOf(test),
    baseline: { valid: scoresOf(countsValid), test: countsTest && scoresOf(countsTest) },
    ranks: test ?? valid,
    calibration: calibration.result(),
    epochs,
    bestEpoch,
    snapshots: { train: validStart, valid: testStart - validStart, test: end - testStart },
    device,
  };
}
