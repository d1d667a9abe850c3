import { Random } from '@driftgraph/core';
import { batchNorm, linear, Parameters, tf } from '@driftgraph/tensor';
import { expect, test } from 'vitest';
import { convTransE } from '../src/decoder.ts';

const [ROWS, WIDTH, KERNELS] = [5, 6, 4];
const random = new Random(1);
const draw = (shape) =>
  tf.tensor(
    Array.from({ length: tf.util.sizeFromShape(shape) }, () => random.normal()),
    shape,
  );

/** ConvTransE layer by layer, with the maps normalised as they stand. */
function plainDecoder(parameters, weightsOf) {
  const sizes = { input: 2, map: KERNELS, output: WIDTH };
  const [normInput, normMaps, normOutput] = Object.entries(sizes).map(([name, channels]) =>
    batchNorm(parameters, `decoder.${name}Norm`, channels),
  );
  return (first, second) => {
    const stacked = normInput(tf.stack([first, second], 2), true);
    const filter = tf.reshape(weightsOf('kernels.weights'), [3, 2, KERNELS]);
    const maps = tf.add(tf.conv1d(stacked, filter, 1, 'same'), weightsOf('kernels.bias'));
    const flat = tf.reshape(tf.relu(normMaps(maps, true)), [ROWS, -1]);
    return tf.relu(
      normOutput(linear(flat, weightsOf('dense.weights'), weightsOf('dense.bias')), true),
    );
  };
}

test('in training the decoder has the values, gradients and running moments of its plain layers', async () => {
  const [ours, plain] = [new Parameters(1), new Parameters(1)];
  const decode = convTransE(ours, { dimensions: WIDTH, kernels: KERNELS });
  const weightsOf = (name) => ours.trainable.get(`decoder.${name}`);
  const decodePlainly = plainDecoder(plain, weightsOf);
  const [first, second, slopes] = [0, 1, 2].map(() => draw([ROWS, WIDTH]));
  const variables = [tf.variable(first), weightsOf('kernels.weights'), weightsOf('dense.weights')];
  const [actual, expected] = [decode, decodePlainly].map((decoder) => {
    const loss = () =>
      tf.sum(
        tf.mul(
          decoder(variables[0], second, () => ({ rate: 0, seed: 0 })),
          slopes,
        ),
      );
    const { value, grads } = tf.variableGrads(loss, variables);
    return [value, ...Object.values(grads)].flatMap((x) => [...x.dataSync()]);
  });
  const saved = await ours.save();
  for (const [name, values] of Object.entries(await plain.save())) {
    actual.push(...saved[name]);
    expected.push(...values);
  }
  expect(actual).toEqual(expected.map((value) => expect.closeTo(value, 3)));
});
