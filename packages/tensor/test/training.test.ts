import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { InputError } from '@driftgraph/core';
import {
  Adam,
  batchNorm,
  dense,
  dropout,
  gatherRows,
  joinParts,
  normalise,
  Parameters,
  pairLoss,
  tf,
  useDevice,
} from '@driftgraph/tensor';
import { expect, test } from 'vitest';

function smallModel(rows = 3) {
  const parameters = new Parameters(1);
  const table = parameters.create('table', [rows, 4], { normal: 1 });
  const layer = dense(parameters, 'layer', 4, 1);
  const norm = batchNorm(parameters, 'norm', 4);
  const adam = new Adam(parameters, { clipNorm: 5 });
  const predict = () => layer(norm(gatherRows(table, Int32Array.of(0, 2, 2)), true));
  const loss = () => tf.mean(tf.squaredDifference(predict(), [[1], [3], [3]]));
  return {
    parameters,
    adam,
    step: () => adam.minimise(loss, 0.02),
    ...joinParts(parameters, adam),
  };
}

test('a model learns for 1,000 steps and leaks no tensors', async () => {
  const { step } = smallModel();
  const held = () => [tf.memory().numTensors, tf.backend().numDataIds()];
  const before = held();
  for (let i = 0; i < 1000; i++) await step();
  expect(await step()).toBeLessThan(1e-3);
  expect(held()).toEqual(before);
});

test('a loss that throws leaves nothing behind', async () => {
  const { adam, parameters } = smallModel();
  const { numTensors } = tf.memory();
  const broken = () => gatherRows(parameters.trainable.get('table').square(), Int32Array.of(3));
  await expect(adam.minimise(broken, 1)).rejects.toThrow('no row 3');
  expect(tf.memory().numTensors).toBe(numTensors);
});

test('Adam clips by the joint norm, then adds the decay, then follows its formula', async () => {
  const parameters = new Parameters();
  const [a, b, idle] = ['a', 'b', 'idle'].map((name) => parameters.create(name, [1], 2));
  const snapshot = a.reshape([]);
  const adam = new Adam(parameters, { weightDecay: 0.5, clipNorm: 1 });
  expect(await adam.minimise(() => a.mul(3).add(b.mul(-4)), 0.1)).toBe(-2);
  await adam.minimise(() => a.add(b).mul(0.1), 0.1);
  const expected = (clipped) => {
    const [first, second] = [clipped + 0.5 * 2, 0.1 + 0.5 * 1.9];
    const mean = (0.09 * first + 0.1 * second) / 0.19;
    return 1.9 - (0.1 * mean) / Math.sqrt((0.999 * first ** 2 + second ** 2) / 1.999);
  };
  expect(a.dataSync()[0]).toBeCloseTo(expected(0.6), 5);
  expect(b.dataSync()[0]).toBeCloseTo(expected(-0.8), 5);
  expect([idle.dataSync()[0], snapshot.dataSync()[0]]).toEqual([2, 2]);
});

test('a restored model goes on exactly as the saved one does', async () => {
  const [first, second] = [smallModel(), smallModel()];
  await first.step();
  const state = await first.save();
  await second.restore(state);
  for (const model of [first, second]) await model.step();
  expect(await second.save()).toEqual(await first.save());
});

test('a table grows by rows, and a state that does not fit is refused', async () => {
  const [small, large] = [smallModel(3), smallModel(5)];
  await small.step();
  const [saved, fresh] = [await small.save(), await large.save()];
  large.parameters.restore(saved);
  expect([...(await large.save()).table]).toEqual([...saved.table, ...fresh.table.slice(12)]);
  expect(() => small.parameters.restore(fresh)).toThrow(InputError);
});

test('dropout drops its share, independently for each seed and place', () => {
  const size = 200_003;
  const mask = (seed) => tf.tidy(() => dropout(tf.ones([size]), 0.2, seed).dataSync());
  const [one, two] = [mask(1), mask(2)];
  const share = (holds) => one.filter(holds).length / size;
  expect(Buffer.compare(Buffer.from(mask(1).buffer), Buffer.from(one.buffer))).toBe(0);
  expect(new Set(one)).toEqual(new Set([0, 1.25]));
  expect(share((x) => x === 0)).toBeCloseTo(0.2, 2);
  expect(share((x, i) => x + two[i] === 0)).toBeCloseTo(0.04, 2);
  for (const gap of [1, 4, 16_384]) {
    expect(share((x, i) => x + one[(i + gap) % size] === 0)).toBeCloseTo(0.04, 2);
  }
});

test('batchNorm standardises in training, and afterwards uses its running figures', () => {
  const norm = batchNorm(new Parameters(), 'norm', 1);
  const x = tf.tensor([[1], [3]]);
  expect(norm(x, true).dataSync()[0]).toBeCloseTo(-1, 4);
  expect(norm(x, false).dataSync()[1]).toBeCloseTo((3 - 0.2) / Math.sqrt(0.9 + 0.2), 4);
});

test('pairLoss is the weighted cross-entropy of pairs and negatives', () => {
  const pairs = { signs: Float32Array.of(1, -1), weights: Float32Array.of(1, 2) };
  const loss = pairLoss(tf.tensor([Math.log(3), Math.log(3)]), pairs);
  expect(loss.dataSync()[0]).toBeCloseTo(-Math.log(0.75) - 2 * Math.log(0.25), 5);
});

test('integers are refused where floats are needed', () => {
  expect(() => normalise(tf.tensor([3, 4], [2], 'int32'))).toThrow('must be float32, not int32');
});

test("TensorFlow.js's own optimisers train a convolution", () => {
  const filter = tf.variable(tf.zeros([2, 1, 1]));
  const x = tf.tensor([1, 2, -1, 0, 3], [1, 5, 1]);
  const y = tf.tensor([-1, 3, -1, -3], [1, 4, 1]);
  const optimiser = tf.train.adam(0.1);
  for (let step = 0; step < 150; step++) {
    optimiser.minimize(
      () => tf.losses.meanSquaredError(y, tf.conv1d(x, filter, 1, 'valid')),
      false,
      [filter],
    );
  }
  expect([...filter.dataSync()]).toEqual([expect.closeTo(1), expect.closeTo(-1)]);
});

test('normalise gives length 1, and leaves zeros alone', () => {
  expect([...normalise(tf.tensor([3, 4, 0, 0], [2, 2])).dataSync()]).toEqual([
    expect.closeTo(0.6),
    expect.closeTo(0.8),
    0,
    0,
  ]);
});

test('any number of threads gives the same bytes, and nothing else is printed', () => {
  const script = fileURLToPath(new URL('./threads.js', import.meta.url));
  const run = (threads) => execFileSync(process.execPath, [script, threads], { encoding: 'utf8' });
  const alone = run('1');
  expect(alone).toMatch(/^[0-9a-f]{64}\n$/);
  expect(run('3')).toBe(alone);
});

test('a device that is not installed says what to install, and auto passes over it', async () => {
  await expect(useDevice('native')).rejects.toThrow('npm install @tensorflow/tfjs-node`');
  await expect(useDevice('cuda')).rejects.toThrow('npm install @tensorflow/tfjs-node-gpu');
  await expect(useDevice('webgpu')).rejects.toThrow('tfjs-backend-webgpu webgpu');
  await expect(useDevice('cpu')).rejects.toThrow(InputError);
  expect(await useDevice('auto', { heavy: true })).toBe('wasm');
});
