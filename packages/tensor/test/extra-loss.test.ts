import { Adam, minimiseWithExtra, Parameters, tf, useDevice } from '@driftgraph/tensor';
import { expect, test } from 'vitest';

/** The model's loss is Σ w², its rows are 2w, and the extra loss is half the square of row 1. */
async function stepOnce() {
  const parameters = new Parameters();
  const weights = parameters.create('w', [2, 2], [1, 2, 3, 4]);
  const optimiser = new Adam(parameters);
  const tensors = tf.memory().numTensors;
  let passes = 0;
  const forward = () => {
    passes++;
    return { loss: tf.sum(tf.square(weights)), rows: tf.mul(weights, 2) };
  };
  const extra = ({ data }) => ({ rows: Int32Array.of(1), values: data.slice(2) });
  const loss = await minimiseWithExtra(optimiser, forward, 0.1, extra);
  // Adam's first mean is a tenth of the gradient.
  const gradient = [...(await optimiser.save())['adam.mean.w']].map(
    (mean) => Math.round(1e4 * mean) / 1e3,
  );
  return { loss, gradient, passes, leaked: tf.memory().numTensors - tensors };
}

test("an extra gradient joins the model's own in one pass, and stays out of the loss", async () => {
  await useDevice('wasm');
  expect(await stepOnce()).toEqual({
    loss: 30,
    gradient: [2, 4, 6 + 12, 8 + 16],
    passes: 1,
    leaked: 0,
  });
});
