import { expect, test } from 'vitest';
import { backpropagate } from '../src/backpropagate.ts';
import { dropout, linear, linearDuring, rectifiedLinear, tf } from '../src/index.ts';

test('deferred products and a fused dropout have the gradients of their plain forms', () => {
  const x = tf.variable(tf.randomNormal<tf.Rank.R2>([150, 40], 0, 1, 'float32', 1));
  const weights = tf.variable(tf.randomNormal([40, 40], 0, 0.1, 'float32', 2));
  const fast = () => {
    const [a, b] = linearDuring(x, { weights }, () => linear(tf.sin(x), weights));
    const out = rectifiedLinear(tf.mul(a, b), weights, undefined, { rate: 0.3, seed: 5 });
    return tf.sum(tf.sin(out));
  };
  const plain = () => {
    const hidden = tf.mul(tf.matMul(x, weights), tf.matMul(tf.sin(x), weights));
    return tf.sum(tf.sin(tf.matMul(dropout(tf.relu(hidden), 0.3, 5), weights))) as tf.Scalar;
  };
  const values = (all) => all.flatMap((tensor) => [...tensor.dataSync()]);
  const expected = values(Object.values(tf.variableGrads(plain, [x, weights]).grads));
  const actual = tf.tidy(() => values(backpropagate(fast, [x, weights]).gradients));
  expect(actual).toEqual(expected.map((value) => expect.closeTo(value, 3)));
});
