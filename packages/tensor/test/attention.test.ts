import { attend, tf } from '@driftgraph/tensor';
import { expect, test } from 'vitest';

const items = (lengths: number[]) => ({
  table: tf.tensor2d([[0], [1]]),
  lists: tf.tensor2d([0, 1, 1, 0, 1, 1], [3, 2], 'int32'),
  details: tf.tensor3d([8, 4, 5, 6, 7, 7], [3, 2, 1]),
  lengths: tf.tensor1d(lengths, 'int32'),
});
const probes = tf.tensor3d([Math.log(3), 0], [1, 1, 2]);

test('a query gets the softmax mean of its items, and zeros if it has none', () => {
  // The first query's two items have odds of 1 to 3.
  const means = attend(probes, new Int32Array(3), items([2, 1, 0])).dataSync();
  expect([...means]).toEqual([0.75, 5, 1, 5, 0, 0].map((value) => expect.closeTo(value, 5)));
});

test('a probe or a place that does not exist is refused', () => {
  expect(() => attend(probes, Int32Array.of(0, 1, 0), items([2, 1, 0]))).toThrow(/probes/);
  expect(() => attend(probes, new Int32Array(3), items([3, 1, 0]))).toThrow(/from 0 to 2/);
});
