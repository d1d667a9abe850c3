import { Random } from '@driftgraph/core';
import { tf, useDevice } from '@driftgraph/tensor';
import fc from 'fast-check';
import { expect, test } from 'vitest';

// TensorFlow.js's own `cpu` backend is the independent reference.
tf.env().set('PROD', true);
const random = new Random(1);
const draw = (shape) =>
  Float32Array.from({ length: tf.util.sizeFromShape(shape) }, () => random.normal());
const forAll = (...parts) => fc.assert(fc.asyncProperty(...parts), { seed: 1, numRuns: 25 });
const shapes = fc.array(fc.integer({ min: 1, max: 7 }), { minLength: 1, maxLength: 4 });

async function expectAsOnCpu(operation, inputShapes, tolerance = 2e-5) {
  const values = inputShapes.map(draw);
  const run = () =>
    tf.tidy(() => {
      const results = [operation(...values.map((x, i) => tf.tensor(x, inputShapes[i])))].flat();
      return results.map((x) => ({ shape: x.shape, dtype: x.dtype, values: x.dataSync() }));
    });
  await tf.setBackend('cpu');
  const expected = run();
  await useDevice('wasm');
  const held = tf.backend().numDataIds();
  const actual = run();
  expect(tf.backend().numDataIds()).toBe(held);
  expect(actual.map((x) => [x.shape, x.dtype])).toEqual(expected.map((x) => [x.shape, x.dtype]));
  for (const [k, { values }] of expected.entries()) {
    const wrong = values.findIndex((value, i) => {
      const ours = actual[k].values[i];
      return (
        !Object.is(ours, value) && !(Math.abs(ours - value) <= tolerance * (1 + Math.abs(value)))
      );
    });
    expect(wrong, `result ${k}`).toBe(-1);
  }
}

test('element-wise operations broadcast as TensorFlow.js does', () =>
  forAll(shapes, fc.nat(), (shape, bits) => {
    const some = (shift) =>
      shape.map((length, axis) => ((bits >> (axis + shift)) & 1 ? 1 : length));
    const binary =
      'add sub mul div maximum minimum squaredDifference greater greaterEqual less lessEqual equal notEqual pow';
    const unary =
      'abs cos exp log log1p neg relu rsqrt sigmoid sin softplus sqrt tanh square reciprocal step leakyRelu elu floor';
    return expectAsOnCpu(
      (a, b) => [
        ...binary.split(' ').map((name) => tf[name](a, b)),
        ...unary.split(' ').map((name) => tf[name](a)),
        tf.clipByValue(a, -0.5, 0.2),
        tf.addN([a, a, a]),
        tf.where(
          tf.logicalOr(a.greater(1), tf.logicalAnd(a.less(b), b.less(0).logicalNot())),
          a,
          b,
        ),
        a
          .greater(b)
          .toFloat()
          .add(a.mul(9).toInt().add(b.mul(5).toInt())),
      ],
      [some(0), some(4).slice(bits % 2)],
      1e-4,
    );
  }));

test.each([
  ['exp', Math.exp, [-80, -10, 0, 1e-6, 30, 88.5, 89, -Infinity, Infinity, NaN]],
  ['log', Math.log, [1e-42, 1e-30, 0.9999, 1, 1.0001, 3e38, 0, -1, Infinity, NaN]],
  ['log1p', Math.log1p, [1e-12, -1e-5, -1, 1e30, Infinity, NaN]],
  ['tanh', Math.tanh, [1e-20, -1e-3, 0.299, 0.301, 5, 100, -Infinity, Infinity, NaN]],
  ['sigmoid', (x) => 1 / (1 + Math.exp(-x)), [-60, -5, 0, 20, 200, -Infinity, NaN]],
  ['softplus', (x) => (x > 40 ? x : Math.log1p(Math.exp(x))), [-60, -15, 0, 15, 1e9, -Infinity]],
  ['cos', Math.cos, [0, 1, 3, 1e4, -2678400, 1.5e9, Infinity]],
  ['sin', Math.sin, [1e-20, 0, -1, 1e4, 31536000, NaN]],
])('%s is accurate over its whole range', (name, exact, points) => {
  const values = tf.tidy(() => tf[name](points).dataSync());
  for (const [i, point] of points.entries()) {
    const expected = Math.fround(exact(Math.fround(point)));
    if (Number.isFinite(expected) && expected !== 0) {
      expect(Math.abs(values[i] / expected - 1), `at ${point}`).toBeLessThan(2e-6);
    } else expect(values[i], `at ${point}`).toBe(expected);
  }
});

const reductions = (axes) => (x) => [
  ...['sum', 'mean', 'max', 'min'].map((name) => tf[name](x, axes, axes.length === 1)),
  tf.softmax(x),
];

test('reductions are right over any axes', () =>
  forAll(shapes, fc.nat(), (shape, bits) =>
    expectAsOnCpu(reductions([...shape.keys()].filter((axis) => (bits >> axis) & 1)), [shape]),
  ));

test.each([
  [[70_001], [0]],
  [[3, 20_001], [1]],
  [[9001, 7], [0]],
  [[9001, 7], [1]],
  [[3, 9001], [0]],
  [
    [5, 1500, 6],
    [0, 1],
  ],
  [
    [700, 3, 30],
    [0, 2],
  ],
])('a reduction of %j over %j is right when cut into parts', (shape, axes) =>
  expectAsOnCpu(reductions(axes), [shape], 1e-3),
);

test('a sum of millions of values keeps its accuracy', () => {
  const sums = tf.tidy(() =>
    [tf.fill([4e6], 0.1).sum(), tf.fill([1e6, 4], 0.4).sum(0)].map((x) => x.dataSync()[0]),
  );
  for (const sum of sums) expect(Math.abs(sum / 4e5 - 1)).toBeLessThan(2e-5);
});

test('values are rearranged as TensorFlow.js does, in every type', () =>
  forAll(shapes, fc.nat(), fc.constantFrom('float32', 'int32', 'bool'), (shape, pick, dtype) => {
    const axis = pick % shape.length;
    const order = new Random(pick).shuffle([...shape.keys()]);
    return expectAsOnCpu(
      (drawn) => {
        const x = drawn.mul(3).round().cast(dtype);
        const last = x.slice(shape.map((length, at) => (at === axis ? length - 1 : length >> 1)));
        return [
          last,
          tf.concat([x, x.slice(0, shape.with(axis, 1)), x], axis - shape.length),
          ...tf.split(x, [1, shape[axis] - 1], axis),
          ...tf.unstack(x, axis),
          tf.stack([x, x.reverse()], axis),
          x.transpose(order),
          x.tile(order.map((at) => (at % 3) + 1)),
          x.pad(
            order.map((at) => [at, 1]),
            1,
          ),
          x.gather([[0], [shape[axis] - 1]], axis),
          tf.zerosLike(x),
          tf.unsortedSegmentSum(
            drawn,
            Array.from({ length: shape[0] }, (_, i) => (i % 3) - 1),
            4,
          ),
        ];
      },
      [shape],
    );
  }));

test('matrix products are right with any transposes and batches', () =>
  forAll(
    fc.array(fc.integer({ min: 1, max: 13 }), { minLength: 3, maxLength: 3 }),
    fc.nat(),
    ([m, k, n], bits) => {
      const [flipA, flipB] = [1, 2].map((bit) => (bits & bit) > 0);
      const [ofA, ofB] = [
        [[], []],
        [[3], [3]],
        [[2, 3], []],
        [[], [2]],
        [
          [2, 3],
          [2, 3],
        ],
      ][(bits >> 2) % 5];
      return expectAsOnCpu(
        (a, b, bias) => [
          tf.matMul(a, b, flipA, flipB),
          tf.fused.matMul({ a, b, bias, transposeA: flipA, transposeB: flipB, activation: 'relu' }),
        ],
        [[...ofA, ...(flipA ? [k, m] : [m, k])], [...ofB, ...(flipB ? [n, k] : [k, n])], [n]],
      );
    },
  ));

test('a product with a long inner dimension is right', () =>
  expectAsOnCpu(
    (a, b) => tf.matMul(a, b, true),
    [
      [5003, 6],
      [5003, 9],
    ],
    1e-3,
  ));

test('empty tensors pass through', () =>
  expectAsOnCpu(
    (x, w) => [
      x.add(1),
      x.sum(0),
      x.sum(1),
      tf.matMul(x, w),
      tf.matMul(x, x, true),
      tf.concat([x, w]),
      w.gather(tf.zeros([0], 'int32')),
    ],
    [
      [0, 3],
      [3, 3],
    ],
  ));

test('operations without a kernel of ours still work', () =>
  expectAsOnCpu(
    (x, filter) => [
      tf.conv1d(x, filter, 1, 'same'),
      x.argMax(1),
      x.cumsum(1),
      tf.topk(x, 2).values,
      tf.oneHot([1, 0], 3).toFloat(),
      tf.einsum('abc,dce->abde', x, filter),
      tf.logSoftmax(x),
      tf.abs(tf.spectral.rfft(x)),
      tf.maxPool(x, 2, 1, 'same'),
      tf.string.stringToHashBucketFast(tf.tile(['a', 'b'], [2]), 99),
      tf.norm(x),
    ],
    [
      [2, 5, 3],
      [2, 3, 4],
    ],
  ));

test('a row number outside the table is refused', () => {
  expect(() => tf.tidy(() => tf.gather(tf.ones([2, 2]), [2]))).toThrow('no row 2 in a table of 2');
});

test('values that were read outlive their tensor', () => {
  const values = tf.tidy(() => tf.fill([4], 1).dataSync());
  tf.tidy(() => void tf.fill([4], 2));
  expect([...values]).toEqual([1, 1, 1, 1]);
});
