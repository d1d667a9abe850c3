import { createRequire } from 'node:module';
import { tf as ours } from '@driftgraph/tensor';
import { expect, test } from 'vitest';

// An untouched TensorFlow.js on its `cpu` backend, with its own gradients, is the reference.
const require = createRequire(import.meta.url);
const stock = require('@tensorflow/tfjs-core');
require('@tensorflow/tfjs-backend-cpu');
require('@tensorflow/tfjs-layers');
stock.env().set('PROD', true);

const named = (names, call) =>
  names.split(' ').map((name) => [name, (tf, ...x) => call(tf[name], ...x)]);

/** Each takes a 2 × 3 tensor and a row of 3. */
const OPERATIONS = [
  ...named(
    'add sub mul div floorDiv mod pow maximum minimum squaredDifference atan2 prelu equal notEqual greater greaterEqual less lessEqual logicalAnd logicalOr logicalXor',
    (operation, a, b) => operation(a, b),
  ),
  ...named(
    'abs neg sign square sqrt rsqrt reciprocal exp expm1 log log1p sin cos tan tanh erf floor ceil round step relu relu6 leakyRelu elu selu sigmoid logSigmoid softplus softmax logSoftmax logicalNot transpose reverse clone zerosLike onesLike norm sum mean max unstack',
    (operation, a) => operation(a),
  ),
  ...named('sum mean max min prod argMax logSumExp cumsum all any expandDims', (operation, a) =>
    operation(a, 1),
  ),
  ...['float32', 'int32', 'bool'].map((type) => [`cast to ${type}`, (tf, a) => tf.cast(a, type)]),
  ['a residual', (tf, a) => tf.add(a, tf.matMul(a, tf.matMul(a, a, true)))],
  ['a sum with itself', (tf, a) => tf.sub(tf.add(a, a), tf.sum(tf.addN([a, a]), []))],
  ['a product with floats', (tf, a) => tf.mul(a, [0.5, 1.5, 2.5])],
  ['matMul', (tf, a) => tf.matMul(a, a, false, true)],
  ['dot', (tf, a, b) => tf.dot(a, b)],
  ['clipByValue', (tf, a) => tf.clipByValue(a, 1.5, 3.5)],
  ['where', (tf, a, b) => tf.where([true, false, true], a, b)],
  ['moments', (tf, a) => tf.moments(a, 0).variance],
  ['concat', (tf, a) => tf.concat([a, a], 1)],
  ['stack', (tf, a) => tf.stack([a, a], 1)],
  ['split', (tf, a) => tf.split(a, [1, 2], 1)],
  ['slice', (tf, a) => tf.slice(a, [1, 1])],
  ['tile', (tf, a) => tf.tile(a, [2, 1])],
  ['broadcastTo', (tf, a, b) => tf.broadcastTo(b, a.shape)],
  ['pad', (tf, _, b) => tf.pad(b, [[1, 2]])],
  ['gather', (tf, a) => tf.gather(a, [1, 1, 0])],
  ['unsortedSegmentSum', (tf, a) => tf.unsortedSegmentSum(a, [1, 1], 2)],
  ['softmaxCrossEntropy', (tf, a) => tf.losses.softmaxCrossEntropy(tf.eye(2, 3), a)],
];

const VALUES = {
  float32: [0.5, -1.25, 2, 3.75, 0.25, 2],
  int32: [1, -2, 2, 4, 3, 2],
  bool: [true, false, true, true, false, false],
  string: ['a', 'b', 'c', 'b', 'b', 'a'],
};

function outcome(tf, dtype, compute) {
  return tf.tidy(() => {
    const values = VALUES[dtype];
    const inputs = [tf.tensor(values, [2, 3], dtype), tf.tensor(values.slice(2, 5), [3], dtype)];
    const results = [compute(tf, ...inputs)].flat();
    return results.map((x) => ({ shape: x.shape, dtype: x.dtype, values: [...x.dataSync()] }));
  });
}

const gradientsOf =
  (operation) =>
  (tf, ...inputs) => {
    const loss = (a, b) => {
      const [y] = [operation(tf, a, b)].flat();
      const weights = tf.reshape(tf.range(1, y.size + 1), y.shape);
      return tf.addN([tf.mul(y, weights), tf.mul(a, 0.5), tf.mul(b, 0.5)].map((x) => tf.sum(x)));
    };
    return tf.grads(loss)(inputs);
  };

const roughly = (value) =>
  Number.isFinite(value)
    ? expect.toSatisfy((x) => Math.abs(x - value) <= 1e-5 * (1 + Math.abs(value)), `${value}`)
    : value;

/** Says whether there was anything to compare: TensorFlow.js refuses many pairs of type and operation. */
function expectAsStock(dtype, compute, label) {
  let expected = [];
  try {
    expected = outcome(stock, dtype, compute);
  } catch {
    return false;
  }
  expect
    .soft(outcome(ours, dtype, compute), `${label} of ${dtype}`)
    .toEqual(expected.map((x) => ({ ...x, values: x.values.map(roughly) })));
  return true;
}

test.each(OPERATIONS)(
  '%s and its gradient are as in TensorFlow.js, for every type',
  (_, operation) => {
    const compared = ['float32', 'int32', 'bool'].flatMap((dtype) => [
      expectAsStock(dtype, operation, 'the value'),
      expectAsStock(dtype, gradientsOf(operation), 'the gradient'),
    ]);
    expect(compared).toContain(true);
  },
);

const ON_STRINGS = 'equal notEqual concat stack slice tile'.split(' ');

test.each(OPERATIONS.filter(([name]) => ON_STRINGS.includes(name)))(
  '%s of strings is as in TensorFlow.js',
  (_, operation) => expect(expectAsStock('string', operation, 'the value')).toBe(true),
);
