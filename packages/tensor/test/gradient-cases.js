import {
  addToRows,
  attend,
  batchNorm,
  dropout,
  gatherRows,
  lerp,
  linear,
  normalise,
  Parameters,
  rectifiedLinear,
  rowDots,
  segmentSum,
  sparseProduct,
  tf,
} from '@driftgraph/tensor';

const rows = Int32Array.of(2, 0, 2, 1, 2);
const others = Int32Array.of(0, 0, 3, 1, 3);
const away = (x) => tf.add(tf.square(x), 1);

/** Five queries with up to three items each, one of them with none. */
function attended(probes, factors) {
  const waves = (...shape) => tf.reshape(tf.cos(tf.range(0, tf.util.sizeFromShape(shape))), shape);
  const items = {
    table: waves(3, 5),
    lists: tf.tensor2d([2, 0, 1, 1, 1, 0, 0, 0, 0, 2, 0, 0, 0, 2, 2], [5, 3], 'int32'),
    details: waves(5, 3, 2),
    lengths: tf.tensor1d([3, 2, 0, 1, 3], 'int32'),
  };
  return attend(probes, rows, items, factors && waves(5, probes.shape[0], 3));
}

function normalised(x, training) {
  const parameters = new Parameters();
  const layer = batchNorm(parameters, 'norm', 3);
  for (const variable of parameters.trainable.values()) variable.assign(tf.tensor([2, -1, 0.5]));
  const y = layer(x, training);
  parameters.dispose();
  return y;
}

/** Each is a name, a function, and the shapes of its inputs. */
export const gradientCases = [
  ...['add', 'sub', 'mul', 'maximum', 'minimum', 'squaredDifference'].map((name) => [
    name,
    tf[name],
    [2, 1, 5],
    [3, 1],
  ]),
  ...['square', 'relu', 'leakyRelu', 'sigmoid', 'tanh', 'sin', 'cos', 'softmax', 'softplus'].map(
    (name) => [name, tf[name], [3, 5]],
  ),
  ['div', (a, b) => tf.div(a, away(b)), [2, 1, 5], [3, 1]],
  ['rsqrt', (x) => tf.rsqrt(away(x)), [3, 5]],
  ['sum', (x) => tf.sum(x, [0, -1]), [2, 3, 5]],
  ['mean', (x) => tf.mean(x, 1, true), [2, 3, 5]],
  ['slice', (x) => tf.slice(x, [1, 1], [1, -1]), [3, 3, 2]],
  ['concat', (a, b) => tf.concat([a, b, a], -1), [2, 3], [2, 1]],
  ['stack and split', (a, b) => tf.split(tf.stack([a, b], 1), 3, 2)[1], [2, 3], [2, 3]],
  ['tile', (x) => tf.tile(x, [2, 1, 3]), [2, 3, 1]],
  ['gather', (x) => tf.gather(x, [[2], [0], [2]]), [3, 2]],
  ['gather of columns', (x) => tf.gather(x, rows, 1), [2, 3]],
  ['matMul', (a, b) => tf.matMul(a, b), [2, 3], [3, 5]],
  ['matMul, both transposed', (a, b) => tf.matMul(a, b, true, true), [2, 3, 4], [2, 5, 3]],
  ['matMul, shared right', (a, b) => tf.matMul(a, b, false, true), [2, 4, 3], [5, 3]],
  ['matMul, shared left', (a, b) => tf.matMul(a, b, true), [3, 4], [2, 3, 5]],
  ['linear', linear, [2, 3], [3, 5], [5]],
  ['linear of a batch', linear, [4, 2, 3], [3, 5]],
  ['rectifiedLinear', rectifiedLinear, [3, 1, 5], [5, 9], [9]],
  ['addToRows', (table, x) => addToRows(table, rows, x), [4, 6], [5, 6]],
  ['slice of everything', (x) => tf.slice(x, 0), [3, 2]],
  ['gatherRows', (x) => gatherRows(x, rows), [3, 2, 3]],
  ['segmentSum', (x) => segmentSum(x, rows, 4), [5, 6]],
  [
    'sparseProduct',
    (x, weights) => sparseProduct(x, { from: rows, to: others, weights }, 4),
    [3, 6],
    [5],
  ],
  [
    'sparseProduct of every row',
    (x, weights) => sparseProduct(x, { to: others, weights }, 4),
    [5, 6],
    [5],
  ],
  ['attend', (probes) => attended(probes), [2, 4, 7]],
  ['attend with factors', (probes) => attended(probes, true), [3, 3, 7]],
  ['rowDots', rowDots, [2, 3, 5], [2, 1, 5]],
  ['normalise', normalise, [3, 5]],
  ['lerp', lerp, [3, 5], [3, 5], [3, 1]],
  ['lerp by a number', (a, b) => lerp(a, b, 0.3), [3, 5], [5]],
  ['dropout', (x) => dropout(x, 0.4, 7), [3, 5]],
  ['batchNorm in training', (x) => normalised(x, true), [2, 4, 3]],
  ['batchNorm in use', (x) => normalised(x, false), [4, 3]],
];
