import { Random } from '@driftgraph/core';
import { Adam, normalise, Parameters, stopGradient, tf } from '@driftgraph/tensor';
import { expect, test } from 'vitest';
import { gradientCases } from './gradient-cases.js';

const STEP = 2e-3;

/** Adam's first mean is a tenth of the gradient. */
async function gradientsInTraining(parameters, loss) {
  const adam = new Adam(parameters);
  await adam.minimise(loss, 0);
  const state = await adam.save();
  adam.dispose();
  return [...parameters.trainable.keys()].map((name) =>
    state[`adam.mean.${name}`].map((x) => 10 * x),
  );
}

test.each(gradientCases)(
  'the gradient of %s agrees with finite differences',
  async (_, operation, ...shapes) => {
    const { numTensors } = tf.memory();
    const parameters = new Parameters(3);
    const variables = shapes.map((shape, i) => parameters.create(`x${i}`, shape, { normal: 1 }));
    // Three uses of each input make the gradients add up in place.
    const loss = (...inputs) => {
      const random = new Random(5);
      const terms = [0, 1, 2]
        .map(() => operation(...inputs))
        .map((y) => y.mul(tf.rand(y.shape, () => random.next() - 0.5)).sum());
      return tf.addN(terms);
    };
    const trained = await gradientsInTraining(parameters, () => loss(...variables));
    const taped = tf.tidy(() =>
      tf
        .grads(loss)(variables)
        .map((x) => x.dataSync()),
    );
    for (const [k, variable] of variables.entries()) {
      const moved = (i, by) =>
        tf.tidy(() => {
          const values = variable.dataSync();
          values[i] += by;
          return loss(...variables.with(k, tf.tensor(values, variable.shape))).dataSync()[0];
        });
      for (let i = 0; i < variable.size; i++) {
        expect(trained[k][i]).toBeCloseTo((moved(i, STEP) - moved(i, -STEP)) / (2 * STEP), 2);
        expect(taped[k][i]).toBeCloseTo(trained[k][i], 4);
      }
    }
    parameters.dispose();
    expect(tf.memory().numTensors).toBe(numTensors);
  },
);

test('no gradient passes through stopGradient', () => {
  expect(
    tf
      .grad((x) => x.mul(stopGradient(x)))(tf.scalar(3))
      .arraySync(),
  ).toBe(3);
});

test("TensorFlow.js's operations keep their second derivatives, and ours refuse", () => {
  const second = (f) =>
    tf
      .grad(tf.grad(f))(tf.tensor([0.5]))
      .arraySync()[0];
  expect(second((x) => x.sin().mul(x).sum())).toBeCloseTo(2 * Math.cos(0.5) - 0.5 * Math.sin(0.5));
  expect(() => second(normalise)).toThrow('no second derivative');
});

test.each(gradientCases)(
  'on a backend without our primitives, %s has the same value and gradient',
  async (_, operation, ...shapes) => {
    const results = [];
    const own = tf.getBackend();
    for (const backend of ['cpu', own]) {
      await tf.setBackend(backend);
      const waves = (shape) =>
        tf.reshape(tf.sin(tf.range(1, 1 + tf.util.sizeFromShape(shape))), shape);
      const loss = (...inputs) => {
        const output = operation(...inputs);
        return tf.sum(tf.mul(output, waves(output.shape)));
      };
      const { value, grads } = tf.valueAndGrads(loss)(shapes.map(waves));
      results.push([value, ...grads].flatMap((x) => [...x.dataSync()]));
    }
    expect(results[0]).toEqual(results[1].map((value) => expect.closeTo(value, 3)));
  },
);
