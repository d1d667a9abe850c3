import { type Progress, Random, type State } from '@driftgraph/core';
import {
  type Batch,
  batchesAt,
  batchOf,
  type Periods,
  type Predictor,
  queriesAt,
  rankFacts,
  scoresOf,
} from '@driftgraph/forecast/internal';
import { mean, range } from 'd3-array';
import type { Asked } from './head.ts';
import type { Network } from './network.ts';
import type { Task } from './settings.ts';
import { reciprocalRanks, tabulate } from './shortlists.ts';

/** What DECRL learns from, and how an epoch is judged. */
export interface Lessons {
  readonly batches: (Batch & Asked)[];
  /** The validation MRR of some weights. */
  validate(weights: State): Promise<number>;
  /** What that MRR is without DECRL. */
  readonly mrrAlone: number;
}

interface Context extends Periods {
  readonly task: Task;
  readonly batchSize: number;
  readonly seed: number;
  /** A network to load the weights into. */
  readonly judge: Network;
  pace(progress: Progress): Promise<void>;
}

/** For DECRL alone: every training query, and the whole validation period. */
export function allQueries(context: Context): Lessons {
  const { timeline, validStart, testStart, task, batchSize, judge, pace } = context;
  const pause = (done: number, total: number) => pace({ phase: 'validation', done, total });
  return {
    batches: range(1, validStart).flatMap((snapshot) =>
      batchesAt(timeline, snapshot, task, batchSize),
    ),
    async validate(weights) {
      judge.load(weights);
      const contest = {
        timeline,
        task,
        batchSize,
        pause,
        score: (asked: Asked) => [judge.score(asked)],
      };
      return scoresOf((await rankFacts(contest, validStart, testStart))[0]).bothWay.filtered.mrr;
    },
    mrrAlone: -1,
  };
}

/** A correction is learnt from few queries: of the latest snapshots, within these bounds. */
const SAMPLE = { snapshots: 128, leastSnapshots: 16, events: 200_000, queries: 512 };

/** For DECRL as a correction: samples of the queries, each with the forecaster's shortlist. */
export async function shortlistedQueries(context: Context, predictor: Predictor): Promise<Lessons> {
  const { timeline, validStart, testStart, task, judge, pace } = context;
  const random = new Random(context.seed);
  const affordable = Math.round((SAMPLE.events * validStart) / timeline.offsets[validStart]);
  const count = Math.min(Math.max(affordable, SAMPLE.leastSnapshots), SAMPLE.snapshots);
  const validating = range(
    validStart,
    testStart,
    Math.ceil((3 * (testStart - validStart)) / count),
  );
  const snapshots = [...range(Math.max(validStart - count, 1), validStart), ...validating];
  const all: (Batch & Required<Asked>)[] = [];
  for (const snapshot of snapshots) {
    const queries = random.shuffle(queriesAt(timeline, snapshot, task));
    const batch = batchOf(snapshot, queries.slice(0, Math.min(SAMPLE.queries, context.batchSize)));
    all.push({ ...batch, shortlists: tabulate(predictor.moveTo(snapshot).rank(task, batch)) });
    await pace({ phase: 'shortlists', done: all.length, total: snapshots.length });
  }
  const validation = all.splice(-validating.length);
  const mrrBy = (score: (batch: Required<Asked>) => ReturnType<Network['chances']>) =>
    mean(
      validation.flatMap((batch) => reciprocalRanks(batch, batch.shortlists, score(batch))),
    ) as number;
  return {
    batches: all,
    async validate(weights) {
      judge.load(weights);
      return mrrBy((batch) => judge.chances(batch));
    },
    mrrAlone: mrrBy(({ shortlists }) => shortlists.logits),
  };
}
