import { checkInteger, createPacer, type RunOptions, type State } from '@driftgraph/core';
import type { FactSplits, Facts } from '@driftgraph/temporal-graph';
import { type DeviceOptions, useDevice } from '@driftgraph/tensor';
import { takeCensus } from './census.ts';
import type { CheckpointOptions } from './checkpoint.ts';
import { type Ranker, type Ranks, rankFacts, type Scores, scoresOf } from './evaluate.ts';
import { createHistory } from './history/history.ts';
import { DecrlModel } from './model.ts';
import { Network } from './network.ts';
import { batchesAt } from './queries.ts';
import { resolveSettings, type Settings } from './settings.ts';
import { splitPeriods } from './splits.ts';
import { queriesPerStep } from './step-size.ts';
import { type Epoch, train } from './train.ts';

export interface DecrlOptions
  extends Partial<Settings>,
    RunOptions,
    DeviceOptions,
    CheckpointOptions {
  /** The length of a snapshot, in the facts' unit of time. Default: each time is a snapshot. */
  every?: number;
  /** Exactly this many. Default: until validation stops improving. */
  epochs?: number;
}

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
  readonly epochs: Epoch[];
  /** The epoch that was kept, from 1. It is 0 when none beat counting, and the model then counts. */
  readonly bestEpoch: number;
  /** The number of snapshots in each period. */
  readonly snapshots: { readonly train: number; readonly valid: number; readonly test: number };
  readonly device: string;
}

const mrrOf = (ranks: Ranks) => scoresOf(ranks).bothWay.filtered.mrr;

/**
 * Trains a forecaster, and scores it and the counting baseline. Plain facts are split by time.
 *
 * @example const { model, test } = await fitDecrl(facts, { task: 'entity', seed: 1 });
 */
export async function fitDecrl(
  data: Facts | FactSplits,
  options: DecrlOptions = {},
): Promise<DecrlFit> {
  const wanted = resolveSettings(options);
  const { seed = 0, epochs } = options;
  if (epochs !== undefined) checkInteger('epochs', epochs);
  const pace = createPacer(options);
  const { facts, every, timeline, validStart, testStart } = splitPeriods(data, options.every);
  const end = timeline.times.length;
  const device = await useDevice(options.device, { ...options, heavy: wanted.preset === 'paper' });
  const batchSize = queriesPerStep(timeline, wanted);
  const { census, clusters, start } = await takeCensus(timeline, validStart, wanted, options);
  const settings = { ...wanted, clusters };
  const { task } = settings;

  const history = createHistory(timeline, census, task);
  const rank = (phase: string, score: Ranker['score'], from: number, to: number) => {
    const pause = (done: number, total: number) => pace({ phase, done, total });
    return rankFacts({ timeline, task, batchSize, score, pause }, from, to);
  };
  using learner = new Network(timeline, census, settings, { seed, start, history });
  using judge = new Network(timeline, census, settings, { history });
  const byNetwork: Ranker['score'] = (queries) => judge.score(queries);
  const byCounts: Ranker['score'] = (queries) => history.count(queries);

  const countsValid = await rank('counting', byCounts, validStart, testStart);
  let networkValid: Ranks | undefined;
  const validate = async (weights: State) => {
    judge.load(weights);
    const ranks = await rank('validation', byNetwork, validStart, testStart);
    if (!networkValid || mrrOf(ranks) > mrrOf(networkValid)) networkValid = ranks;
    return mrrOf(ranks);
  };
  const batches = Array.from({ length: validStart - 1 }, (_, before) =>
    batchesAt(timeline, before + 1, task, batchSize),
  ).flat();
  const training = await train(learner, { ...options, batches, settings, seed, validate, pace });
  const { weights } = training;
  // A checkpoint holds the best epoch's weights, but not its ranks.
  if (training.bestEpoch <= (options.resume?.meta.epochs.length ?? 0)) {
    networkValid = undefined;
    await validate(weights);
  }
  const counts =
    settings.preset === 'default' && mrrOf(networkValid as Ranks) <= mrrOf(countsValid);
  const validRanks = counts ? countsValid : (networkValid as Ranks);

  judge.load(weights);
  const countsTest = testStart < end ? await rank('counting', byCounts, testStart, end) : undefined;
  const testRanks =
    countsTest && !counts ? await rank('test', byNetwork, testStart, end) : countsTest;
  return {
    model: new DecrlModel({ facts, every, settings, census, weights, counts }),
    valid: scoresOf(validRanks),
    test: testRanks && scoresOf(testRanks),
    baseline: { valid: scoresOf(countsValid), test: countsTest && scoresOf(countsTest) },
    ranks: testRanks ?? validRanks,
    epochs: training.epochs,
    bestEpoch: counts ? 0 : training.bestEpoch,
    snapshots: { train: validStart, valid: testStart - validStart, test: end - testStart },
    device,
  };
}
