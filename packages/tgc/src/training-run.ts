import { type Backbone, type TrainingLog, train } from '@driftgraph/backbone';
import { finalEmbeddings } from '@driftgraph/backbone/internal';
import type { Posteriors } from '@driftgraph/clustering';
import {
  type Matrix,
  nestState,
  normaliseRows,
  type RunOptions,
  type State,
  unnestState,
} from '@driftgraph/core';
import { inSlabs, perform, quietPause } from '@driftgraph/core/internal';
import { resolveThreads } from '@driftgraph/kernels/internal';
import type { TemporalGraph } from '@driftgraph/temporal-graph';
import { ClusteringObjective } from './objective.ts';
import type { TgcSettings } from './settings.ts';

export interface TrainingRun extends Omit<RunOptions, 'seed'> {
  readonly graph: TemporalGraph;
  readonly backbone: Backbone;
  readonly settings: TgcSettings;
  readonly start: Matrix;
  /** True if nothing else holds the start, so that the embeddings may take its memory. */
  readonly ownsStart?: boolean;
  /** The node-level loss draws each node towards these, by its posteriors or else as in the paper. */
  readonly centres: Matrix;
  readonly posteriors?: Posteriors;
  /** One for each event, in place of the graph's own. */
  readonly weights?: Float32Array;
  readonly device?: string;
  /** What to go on from: the encoder's state and, if present, the objective's. */
  readonly state?: State;
  readonly log?: TrainingLog;
  /** Trains on these events alone. */
  readonly events?: Int32Array;
  readonly checkpointSeconds?: number;
  readonly onCheckpoint?: (log: TrainingLog, state: State) => void | Promise<void>;
}

export interface Trained {
  /** What an update goes on from. It is `embeddings` itself where the encoder's state leaves those out. */
  readonly start: Matrix;
  readonly embeddings: Matrix;
  readonly encoderState: State;
  readonly log: TrainingLog;
}

/** Trains a backbone with TGC's losses beside its own. */
export async function runTraining(run: TrainingRun): Promise<Trained> {
  const {
    graph,
    settings,
    start,
    centres,
    posteriors,
    weights,
    device,
    events,
    onProgress,
    signal,
  } = run;
  const { preset, seed } = settings;
  const threads = resolveThreads(run.threads);
  const log = run.log ?? { steps: 0, samples: 0, losses: [] };
  using objective = new ClusteringObjective({ ...settings, start, centres, posteriors, threads });
  const encoder = await run.backbone.create({
    graph,
    start,
    settings,
    preset,
    seed,
    threads,
    device,
  });
  let { ownsStart } = run;
  let lastCheckpoint = performance.now();
  const checkpoint = async () => {
    if (!run.onCheckpoint) return;
    // A checkpoint holds the start.
    ownsStart = false;
    await run.onCheckpoint(structuredClone(log), {
      ...nestState('encoder', await encoder.save()),
      ...nestState('objective', objective.save()),
    });
    lastCheckpoint = performance.now();
  };
  const afterStep = () => {
    const due = performance.now() - lastCheckpoint >= 1000 * (run.checkpointSeconds ?? 60);
    return due ? checkpoint() : undefined;
  };
  try {
    if (run.state) await encoder.restore(unnestState('encoder', run.state));
    if (run.state && run.log) objective.restore(unnestState('objective', run.state));
    const options = {
      settings,
      objective,
      events,
      weights,
      log,
      seed,
      threads,
      onProgress,
      signal,
      afterStep,
    };
    await train(encoder, graph, options).catch(async (error) => {
      if (signal?.aborted && error === signal.reason) await checkpoint();
      throw error;
    });
    // The paper's targets come from z⁰, so its updates need that.
    const rest = preset === 'default' ? await encoder.saveBesideRows?.() : undefined;
    const embeddings = await finalEmbeddings(encoder, start, rest && ownsStart ? start : undefined);
    // A row's length mostly tells how active its node is.
    if (preset === 'default')
      await perform(
        inSlabs(embeddings, (slab) => normaliseRows(slab)),
        quietPause(),
      );
    if (rest) return { start: embeddings, embeddings, encoderState: rest, log };
    return { start, embeddings, encoderState: await encoder.save(), log };
  } finally {
    encoder.dispose?.();
  }
}
