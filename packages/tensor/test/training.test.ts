import {
  Adam,
  batchNorm,
  dense,
  gatherRows,
  Parameters,
  stopGradient,
  tf,
  useDevice,
} from '@driftgraph/tensor';
import { expect, test } from 'vitest';

test('a small model learns, and leaves no tensors behind', async () => {
  await useDevice();
  const parameters = new Parameters(1);
  const table = parameters.create('table', [3, 4], { normal: 1 });
  const layer = dense(parameters, 'layer', 4, 1);
  const norm = batchNorm(parameters, 'norm', 4);
  const adam = new Adam(parameters);
  const loss = () =>
    tf.mean(
      tf.squaredDifference(
        layer(norm(gatherRows(table, Int32Array.of(0, 2, 2)), true)),
        stopGradient(tf.tensor([[1], [3], [3]])),
      ),
    );
  const { numTensors } = tf.memory();
  for (let step = 0; step < 1000; step++) await adam.minimise(loss, 0.02);
  expect(await adam.minimise(loss, 0)).toBeLessThan(1e-3);
  adam.restore(await adam.save());
  expect(tf.memory().numTensors).toBe(numTensors);
});

test('a parameter of one value is restored, as joining an empty tensor changes nothing', async () => {
  const parameters = new Parameters();
  parameters.create('bias', [1], 0);
  parameters.restore({ bias: Float32Array.of(7) });
  expect(await parameters.save()).toEqual({ bias: Float32Array.of(7) });
});
