import { deriveSeed, type Progress, Random, type State } from '@driftgraph/core';
import { Adam } from '@driftgraph/tensor';
import type { Network } from './network.ts';
import type { Batch } from './queries.ts';
import type { Settings } from './settings.ts';

export interface Epoch {
  /** The mean over its steps. */
  readonly loss: number;
  /** Both-way and filtered. */
  readonly validMrr: number;
  /** Of training, without validation. */
  readonly seconds: number;
}

export interface Training {
  readonly epochs: Epoch[];
  /** Counts from 1. */
  readonly bestEpoch: number;
  readonly weights: State;
}

interface Plan {
  readonly batches: Batch[];
  readonly settings: Settings;
  readonly seed: number;
  /** Exactly this many; without it, training stops early. */
  readonly epochs?: number;
  validate(weights: State): Promise<number>;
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

/**
 * Takes a step for each batch, in a new order each epoch, and keeps the best epoch's weights. The
 * default preset keeps a running average of the weights, which is steadier than the latest ones.
 */
export async function train(network: Network, plan: Plan): Promise<Training> {
  const { batches, settings, seed } = plan;
  const averages = settings.preset === 'default';
  const patience = Math.max(PATIENCE.epochs, PATIENCE.steps / batches.length);
  const clipNorm = settings.preset === 'paper' ? 1 : undefined;
  const adam = new Adam(network.parameters, { weightDecay: settings.weightDecay, clipNorm });
  const epochs: Epoch[] = [];
  let best = { bestEpoch: 0, mrr: -1, weights: {} };
  let weights: State = {};
  let steps = 0;
  let lastGain = { epoch: 0, mrr: -1 };
  try {
    for (let epoch = 1; epoch <= (plan.epochs ?? MOST_EPOCHS); epoch++) {
      const began = performance.now();
      const order = new Random(deriveSeed(seed, -epoch)).shuffle(batches.slice());
      let [done, total] = [0, 0];
      for (const batch of order) {
        const stepSeed = deriveSeed(seed, ++steps);
        total += await adam.minimise(() => network.loss(batch, stepSeed), settings.learningRate);
        if (!Number.isFinite(total)) {
          throw new Error('Training diverged. Use a lower learning rate.');
        }
        if (++done === order.length || (averages && done % STEPS_BETWEEN_AVERAGES === 0)) {
          const share = averages ? Math.min((3 * STEPS_BETWEEN_AVERAGES) / steps, 1) : 1;
          weights = blend(weights, await network.parameters.save(), share);
        }
        await plan.pace({
          phase: 'training',
          epoch,
          done,
          total: order.length,
          loss: total / done,
        });
      }
      const seconds = (performance.now() - began) / 1000;
      const mrr = await plan.validate(weights);
      epochs.push({ loss: total / done, validMrr: mrr, seconds });
      if (mrr > lastGain.mrr + PATIENCE.gain) lastGain = { epoch, mrr };
      if (mrr > best.mrr) best = { bestEpoch: epoch, mrr, weights };
      if (plan.epochs === undefined && epoch - lastGain.epoch >= patience) break;
    }
  } finally {
    adam.dispose();
  }
  return { epochs, bestEpoch: best.bestEpoch, weights: best.weights };
}
