import { createPacer, deriveSeed, type RunOptions } from '@driftgraph/core';
import { perform, quietPause, type Work } from '@driftgraph/core/internal';
import { resolveThreads } from '@driftgraph/kernels';
import type { Batch, TemporalGraph } from '@driftgraph/temporal-graph';
import { prepareSampler } from '@driftgraph/temporal-graph/internal';
import type { Encoder, Step } from './backbone.ts';
import { Batches } from './batches.ts';
import { extraLossOf } from './extra-loss.ts';
import type { LossTerm } from './loss-term.ts';
import type { TrainingSettings } from './settings.ts';

/** Losses to minimise along with the backbone's, and the upkeep of their own parameters. */
export interface Objective {
  readonly terms: readonly LossTerm[];
  /** Long work may go through `perform`, which lets the event loop turn wherever it yields. */
  beginEpoch?(perform: (work: Work) => Promise<void>): unknown;
  endStep?(batch: Batch, step: Step): void;
}

/** How far training has come. With the encoder's and the objective's state, it resumes a run exactly. */
export interface TrainingLog {
  steps: number;
  samples: number;
  /** For each epoch begun, the mean loss of a sample: the backbone's as `temporal`, and each term's. */
  readonly losses: Record<string, number>[];
}

export interface TrainOptions extends RunOptions {
  readonly settings: TrainingSettings;
  readonly objective?: Objective;
  /** One for each event, in place of the graph's own. */
  readonly weights?: Float32Array;
  /** Learns from these events alone, going on from what the encoder holds: it is never told to forget. */
  readonly events?: Int32Array;
  /** The log of an interrupted run, to go on from. It is updated in place. */
  readonly log?: TrainingLog;
  /** Called between steps. */
  readonly afterStep?: (log: TrainingLog) => void | Promise<void>;
  /** Called after each epoch, counted from 1. Return `'stop'` to end training there. */
  readonly afterEpoch?: (epoch: number) => unknown;
}

/** The one training loop. An abort leaves the encoder and the log between two steps. */
export async function train(
  encoder: Encoder,
  graph: TemporalGraph,
  options: TrainOptions,
): Promise<TrainingLog> {
  const { settings, objective, weights, events, seed = 0 } = options;
  const log = options.log ?? { steps: 0, samples: 0, losses: [] };
  if (settings.epochs === 0) return log;
  const pace = createPacer(options);
  const threads = resolveThreads(options.threads);
  const terms = objective?.terms ?? [];
  const sampler = await perform(
    prepareSampler(graph, { ...settings, weights, events }),
    quietPause(options.signal),
  );
  using batches = new Batches(sampler, settings, threads);
  using extraLoss = terms.length > 0 ? extraLossOf(terms, threads) : undefined;
  const total = settings.epochs * batches.perEpoch;

  while (log.steps < total) {
    const epoch = Math.floor(log.steps / batches.perEpoch);
    const index = log.steps % batches.perEpoch;
    if (index === 0) {
      if (!events) await encoder.beginEpoch?.();
      await objective?.beginEpoch?.((work) => perform(work, quietPause(options.signal)));
      log.losses.push({});
    }
    const epochSeed = deriveSeed(seed, epoch);
    const batch = batches.get(index, epochSeed);
    const decay = settings.schedule === 'linear' ? 1 - log.steps / total : 1;
    const step = {
      learningRate: settings.learningRate * decay,
      seed: deriveSeed(~epochSeed, index),
      extraLoss,
    };
    for (const term of terms) term.value = 0;
    const temporal = { name: 'temporal', value: await encoder.step(batch, step) };
    objective?.endStep?.(batch, step);

    const means = log.losses[epoch];
    const seen = index * settings.batchSize + batch.size;
    let loss = 0;
    for (const { name, value } of [temporal, ...terms]) {
      if (!Number.isFinite(value)) {
        throw new Error(
          `Training diverged: the ${name} loss was ${value} in epoch ${epoch + 1}. Lower the learning rate.`,
        );
      }
      means[name] = ((means[name] ?? 0) * (seen - batch.size) + value) / seen;
      loss += means[name];
    }
    log.steps++;
    log.samples += batch.size;
    await options.afterStep?.(log);
    await pace({ phase: 'training', done: log.steps, total, epoch: epoch + 1, loss });
    if (seen === sampler.count && (await options.afterEpoch?.(epoch + 1)) === 'stop') break;
  }
  return log;
}
