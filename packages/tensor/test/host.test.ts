import { createRequire } from 'node:module';
import { expect, test } from 'vitest';

// A host program's own TensorFlow.js, which chooses no backend.
const require = createRequire(import.meta.url);
const host = require('@tensorflow/tfjs-core');
require('@tensorflow/tfjs-backend-cpu');
require('@tensorflow/tfjs-layers');
host.env().set('PROD', true);

function trainResidual(tf) {
  return tf.tidy(() => {
    const weights = tf.variable(tf.tensor([0.1, 0.2, 0.3, 0.4], [2, 2]));
    const optimiser = tf.train.adam(0.1);
    const loss = () => {
      const x = tf.matMul(tf.ones([3, 2]), weights);
      return tf.mean(tf.square(tf.add(x, tf.matMul(x, weights))));
    };
    const losses = [0, 1, 2].map(() => optimiser.minimize(loss, true, [weights]).arraySync());
    optimiser.dispose();
    weights.dispose();
    return losses;
  });
}

const viewOfHost = () => ({
  losses: trainResidual(host),
  backend: host.getBackend(),
  backends: host.engine().backendNames(),
  gradient: host.getGradient('Add'),
  methods: Object.getOwnPropertyNames(host.Tensor.prototype),
  tensors: host.memory().numTensors,
  globals: Object.keys(globalThis),
});

test("a host's TensorFlow.js is the same before, during and after our training", async () => {
  const before = viewOfHost();
  const { Adam, Parameters, tf, useDevice } = await import('@driftgraph/tensor');
  expect(viewOfHost()).toEqual(before);

  await useDevice('auto');
  const parameters = new Parameters();
  const x = parameters.create('x', [2], 1);
  const loss = () => {
    expect(viewOfHost()).toEqual(before);
    host.disposeVariables();
    return tf.sum(tf.square(x));
  };
  await new Adam(parameters).minimise(loss, 0.5);
  expect(x.arraySync()[0]).toBeCloseTo(0.5);
  expect(viewOfHost()).toEqual(before);
});

test("TensorFlow.js's own optimiser trains the same on our device", async () => {
  const { tf } = await import('@driftgraph/tensor');
  expect(trainResidual(tf)).toEqual(trainResidual(host).map((loss) => expect.closeTo(loss, 4)));
});
