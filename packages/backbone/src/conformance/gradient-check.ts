import assert from 'node:assert/strict';
import { isDeepStrictEqual } from 'node:util';
import type { Batch } from '@driftgraph/temporal-graph';
import type { Encoder } from '../backbone.ts';
import { Probe } from './trial.ts';

const LEARNING_RATE = 1e-3;
const NUDGE = 4e-3;
/** About this many values are tried, shared among the arrays. */
const ENTRIES = 48;
/** A change in the loss below this share of its size may be float32's rounding. */
const ROUNDING = 2e-6;

/**
 * Whatever the optimiser, its first step moves each parameter against the slope of the loss. So
 * this finds the saved values that a step moves, and takes finite differences through `restore`.
 */
export async function checkGradient(
  encoder: Encoder,
  batch: Batch,
  extraStrength: number,
): Promise<void> {
  const extraLoss = new Probe(extraStrength);
  const step = async (learningRate: number) =>
    (await encoder.step(batch, { learningRate, seed: 0, extraLoss })) + extraLoss.value;
  // This lets a memory catch up with the batch, which is no part of the gradient.
  await step(0);
  const before = await encoder.save();
  const at = await step(0);
  const stateAfter = async (learningRate: number) => {
    await encoder.restore(before);
    await step(learningRate);
    return encoder.save();
  };
  const [still, moved] = [await stateAfter(0), await stateAfter(LEARNING_RATE)];

  // An optimiser's moments and a memory change even at a rate of 0. Parameters do not.
  const learned = Object.entries(before).filter(
    ([name, values]) =>
      isDeepStrictEqual(values, still[name]) && !isDeepStrictEqual(values, moved[name]),
  );

  let checked = 0;
  for (const [name, values] of learned) {
    const lossWith = async (entry: number, change: number) => {
      const nudged = values.slice();
      nudged[entry] += change;
      await encoder.restore({ ...before, [name]: nudged });
      return step(0);
    };
    const spacing = Math.ceil(values.length / Math.ceil(ENTRIES / learned.length));
    for (let entry = spacing >> 1; entry < values.length; entry += spacing) {
      const [below, above] = [await lossWith(entry, -NUDGE), await lossWith(entry, NUDGE)];
      const noise = ROUNDING * (Math.abs(at) + extraStrength * batch.nodes.length);
      // Near a kink or a minimum, the two sides disagree and tell nothing.
      const bend = Math.abs(above + below - 2 * at);
      if (Math.abs(above - below) <= noise + 2 * bend) continue;
      checked++;
      assert.ok(
        (moved[name][entry] - values[entry]) * (above - below) < 0,
        `A step did not move "${name}"[${entry}] downhill: its gradient is wrong.`,
      );
    }
  }
  assert.ok(checked > 0, 'A step moved no saved value that the loss depends on.');
}
