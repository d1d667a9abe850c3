import assert from 'node:assert/strict';
import type { Batch } from '@driftgraph/temporal-graph';
import type { Encoder } from '../backbone.ts';
import { Probe } from './trial.ts';

const LEARNING_RATE = 1e-3;
const NUDGE = 4e-3;
const ENTRIES_PER_ARRAY = 3;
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

  let checked = 0;
  for (const [name, values] of Object.entries(before)) {
    const lossWith = async (entry: number, change: number) => {
      const nudged = values.slice();
      nudged[entry] += change;
      await encoder.restore({ ...before, [name]: nudged });
      return step(0);
    };
    const entries = [...values.keys()].filter(
      (entry) => values[entry] === still[name][entry] && values[entry] !== moved[name][entry],
    );
    const spacing = Math.ceil(entries.length / ENTRIES_PER_ARRAY);
    for (const entry of entries.filter((_, i) => i % spacing === 0)) {
      const [below, above] = [await lossWith(entry, -NUDGE), await lossWith(entry, NUDGE)];
      const noise = ROUNDING * (Math.abs(at) + extraStrength * batch.nodes.length);
      // Near a kink or a minimum, the two sides disagree and tell nothing.
      const bend = Math.abs(above + below - 2 * at);
      if (Math.abs(above - below) <= noise + 2 * bend) continue;
      checked++;
      assert.ok(
        (moved[name][entry] - values[entry]) * (above - below) < 0,
        `A step moved "${name}"[${entry}] uphill: its gradient is wrong.`,
      );
    }
  }
  assert.ok(checked > 0, 'A step moved no saved value that the loss depends on.');
}
