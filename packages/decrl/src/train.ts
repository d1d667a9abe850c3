import {
  deriveSeed,
  nestState,
  type Progress,
  Random,
  type State,
  unnestState,
} from '@driftgraph/core';
import type { Epoch } from '@driftgraph/forecast';
import { Adam } from '@driftgraph/tensor';
import { type CheckpointOptions, type Position, START } from './checkpoint.ts';
import type { Lessons } from './lessons.ts';
import type { Network } from './network.ts';
import { presetOf } from './presets.ts';
import type { Settings } from './settings.ts';

export interface Training {
  readonly epochs: Epoch[];
  /** Counts from 1. */
  readonly bestEpoch: number;
  readonly weights: State;
}

interface Plan extends CheckpointOptions, Pick<Lessons, 'batches' | 'validate'> {
  readonly settings: Settings;
  readonly seed: number;
  /** Exactly this many; without it, training stops early. */
  readonly epochs?: number;
  readonly signal?: AbortSignal;
  pace(progress: Progress): Promise<void>;
}

const MOST_EPOCHS = 30;
/** Training stops when this many epochs and steps have passed without a gain of this much MRR. */
const PATIENCE = { epochs: 2, steps: 100, gain: 2e-3 };
const STEPS_BETWEEN_AVERAGES = 8;

/** Moves `average` a share of the way to `weights`. */
function blend(average: State, weights: State, share: number): State {
  for (const [name, values] of Object.entries(weights)) {
    const mean = average[name] ?? values;
    for (let i = 0; i < values.length; i++) values[i] = mean[i] + share * (values[i] - mean[i]);
  }
  return weights;
}

/** Takes a step for each batch, in a new order each epoch, and keeps the best epoch's weights. */
export async function train(network: Network, plan: Plan): Promise<Training> {
  const { batches, settings, seed, resume, signal } = plan;
  const { averages, clipNorm } = presetOf(settings);
  const patience = Math.max(PATIENCE.epochs, PATIENCE.steps / batches.length);
  const adam = new Adam(network.parameters, { weightDecay: settings.weightDecay, clipNorm });
  const at: Position = structuredClone(resume?.meta ?? START);
  let weights = unnestState('average', resume?.state ?? {});
  let bestWeights = unnestState('best', resume?.state ?? {});
  let lastCheckpoint = performance.now();

  async function checkpoint(): Promise<void> {
    if (!plan.onCheckpoint) return;
    const state = {
      ...(await adam.save()),
      ...nestState('latest', await network.parameters.save()),
      ...nestState('average', weights),
      ...nestState('best', bestWeights),
    };
    await plan.onCheckpoint({ meta: structuredClone(at), state });
    lastCheckpoint = performance.now();
  }

  async function finishEpoch(epoch: number): Promise<void> {
    const { current } = at;
    const order = new Random(deriveSeed(seed, -epoch)).shuffle(batches.slice());
    const total = order.length;
    for (const batch of order.slice(current.done)) {
      const began = performance.now();
      const done = ++current.done;
      const steps = (epoch - 1) * total + done;
      const stepSeed = deriveSeed(seed, steps);
      current.loss += await adam.minimise(
        () => network.loss(batch, stepSeed),
        settings.learningRate,
      );
      if (!Number.isFinite(current.loss)) {
        throw new Error('Training diverged. Use a lower learning rate.');
      }
      if (done === total || (averages && done % STEPS_BETWEEN_AVERAGES === 0)) {
        const share = averages ? Math.min((3 * STEPS_BETWEEN_AVERAGES) / steps, 1) : 1;
        weights = blend(weights, await network.parameters.save(), share);
      }
      const now = performance.now();
      current.seconds += (now - began) / 1000;
      if (now - lastCheckpoint >= 1000 * (plan.checkpointSeconds ?? 60)) await checkpoint();
      await plan.pace({ phase: 'training DECRL', epoch, done, total, loss: current.loss / done });
    }
    const mrr = await plan.validate(weights);
    at.epochs.push({ loss: current.loss / total, validMrr: mrr, seconds: current.seconds });
    at.current = { ...START.current };
    if (mrr > at.lastGain.mrr + PATIENCE.gain) at.lastGain = { epoch, mrr };
    if (mrr > at.best.mrr) [at.best, bestWeights] = [{ epoch, mrr }, weights];
  }

  const goesOn = (finished: number) =>
    plan.epochs === undefined
      ? finished < MOST_EPOCHS && finished - at.lastGain.epoch < patience
      : finished < plan.epochs;
  try {
    if (resume && (at.epochs.length > 0 || at.current.done > 0)) {
      network.parameters.restore(unnestState('latest', resume.state));
      adam.restore(resume.state);
    }
    while (goesOn(at.epochs.length)) await finishEpoch(at.epochs.length + 1);
    // Scoring the test can take as long as several epochs, and may be interrupted too.
    await checkpoint();
  } catch (error) {
    if (signal?.aborted && error === signal.reason) await checkpoint();
    throw error;
  } finally {
    adam.dispose();
  }
  return { epochs: at.epochs, bestEpoch: at.best.epoch, weights: bestWeights };
}
