import { type Backbone, finalEmbeddings, type TrainingLog, train } from '@driftgraph/backbone';
import {
  type Matrix,
  nestState,
  normaliseRows,
  type RunOptions,
  type State,
  unnestState,
} from '@driftgraph/core';
import { resolveThreads } from '@driftgraph/kernels';
import type { TemporalGraph } from '@driftgraph/temporal-graph';
import { balancedWeights } from './balanced-weights.ts';
import { joinLatestCompany } from './latest-company.ts';
import { ClusteringObjective } from './objective.ts';
import type { TgcSettings } from './options.ts';

export interface TrainingRun extends Omit<RunOptions, 'seed'> {
  readonly graph: TemporalGraph;
  readonly backbone: Backbone;
  readonly settings: TgcSettings;
  readonly start: Matrix;
  /** The clusters so far, from whose centres the node-level loss begins. */
  readonly assignments: Int32Array;
  readonly centres: Matrix;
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
  readonly embeddings: Matrix;
  readonly encoderState: State;
  readonly log: TrainingLog;
}

async function trainEncoder(run: TrainingRun, weights?: Float32Array): Promise<Trained> {
  const { graph, settings, start, centres, device, events, onProgress, signal } = run;
  const { preset, seed } = settings;
  const threads = resolveThreads(run.threads);
  const log = run.log ?? { steps: 0, samples: 0, losses: [] };
  using objective = new ClusteringObjective({ ...settings, start, centres, threads });
  const encoder = await run.backbone.create({
    graph,
    start,
    settings,
    preset,
    seed,
    threads,
    device,
  });
  let lastCheckpoint = performance.now();
  const checkpoint = async () => {
    if (!run.onCheckpoint) return;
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
    const embeddings = await finalEmbeddings(encoder, start);
    return { embeddings, encoderState: await encoder.save(), log };
  } finally {
    encoder.dispose?.();
  }
}

/** Trains a backbone with TGC's losses beside its own, and makes its rows ready to be grouped. */
export async function runTraining(run: TrainingRun): Promise<Trained> {
  const { graph, settings, assignments } = run;
  if (settings.preset === 'paper') return trainEncoder(run);
  const weights = settings.epochs > 0 ? balancedWeights(graph) : undefined;
  const trained = await trainEncoder(run, weights);
  // A row's length mostly tells how active its node is, which is no reason to group it.
  normaliseRows(trained.embeddings);
  if (weights) joinLatestCompany(trained.embeddings, graph, weights, assignments);
  return trained;
}
