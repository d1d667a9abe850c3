import * as tf from '@tensorflow/tfjs-core';
import { map, pad, product, scatter, slice } from './primitives.ts';
import { beginnings, keptShape } from './shapes.ts';
import type { Gradient } from './tape.ts';

type Gradients = Record<string, Gradient> | Gradient[];
type Rule = (dy: tf.Tensor, saved: tf.Tensor[], attributes: never) => Gradients | undefined;
type Term = [operation: Parameters<typeof map>[0], ...operands: (tf.Tensor | number)[]];

/** An element-wise gradient for `x`, summed over any axes along which `x` was broadcast. */
const term =
  (x: tf.Tensor, ...[operation, ...operands]: Term): Gradient =>
  (into) =>
    map(operation, operands, x.shape, into);

const float = (x: tf.Tensor) => (x.dtype === 'float32' ? x : tf.cast(x, 'float32'));

function spread(dy: tf.Tensor, x: tf.Tensor, axis: number | number[], mean: boolean): Gradients {
  const kept = tf.reshape(dy, keptShape(x.shape, tf.util.parseAxisParam(axis, x.shape)));
  return { x: mean ? term(x, 'multiply', kept, dy.size / x.size) : term(x, 'copy', kept) };
}

/** The first argument's gradient goes where it was chosen, and the second's everywhere else. */
function chosen(dy: tf.Tensor, a: tf.Tensor, b: tf.Tensor, first: tf.Tensor): Gradients {
  const mask = float(first);
  return { a: term(a, 'multiply', dy, mask), b: term(b, 'scaledDifference', dy, 1, mask) };
}

function matMul(dy: tf.Tensor, [a, b]: tf.Tensor[], attributes: tf.BatchMatMulAttrs): Gradients {
  const { transposeA, transposeB } = attributes;
  const summed =
    (x: tf.Tensor, left: tf.Tensor, right: tf.Tensor, flags: boolean[]): Gradient =>
    (into) => {
      const options = { transposeA: flags[0], transposeB: flags[1] };
      const outer = left.rank > 2 || right.rank > 2 ? dy.shape.slice(0, -2) : [];
      if (tf.util.arraysEqual(outer, x.shape.slice(0, -2)))
        return product(left, right, options, into);
      return map('copy', [product(left, right, options)], x.shape, into);
    };
  // A matrix that serves a whole batch gets its gradient from one tall product.
  const stacked = (x: tf.Tensor) =>
    x.rank > 2 && b.rank === 2 && !transposeA ? tf.reshape(x, [-1, x.shape[x.rank - 1]]) : x;
  return {
    a: transposeA ? summed(a, b, dy, [transposeB, true]) : summed(a, dy, b, [false, !transposeB]),
    b: transposeB
      ? summed(b, stacked(dy), stacked(a), [true, transposeA])
      : summed(b, stacked(a), stacked(dy), [!transposeA, false]),
  };
}

/** These take fewer passes than TensorFlow.js's own, and all of them broadcast. Undefined: use its own. */
const RULES: Record<string, Rule> = {
  Add: (dy, [a, b]) => ({ a: term(a, 'copy', dy), b: term(b, 'copy', dy) }),
  Sub: (dy, [a, b]) => ({ a: term(a, 'copy', dy), b: term(b, 'multiply', dy, -1) }),
  Multiply: (dy, [a, b]) => ({ a: term(a, 'multiply', dy, b), b: term(b, 'multiply', dy, a) }),
  RealDiv: (dy, [a, b]) => ({
    a: term(a, 'divide', dy, b),
    b: (into) => {
      const total = map('multiplyThree', [dy, a, -1], b.shape);
      return map('divide', [map('divide', [total, b]), b], b.shape, into);
    },
  }),
  SquaredDifference: (dy, [a, b]) => {
    const twice = map('scaledDifference', [2, a, b]);
    return { a: term(a, 'multiply', dy, twice), b: term(b, 'multiplyThree', dy, twice, -1) };
  },
  Maximum: (dy, [a, b]) => chosen(dy, a, b, tf.greaterEqual(a, b)),
  Minimum: (dy, [a, b]) => chosen(dy, a, b, tf.lessEqual(a, b)),
  Square: (dy, [x]) => ({ x: term(x, 'multiplyThree', dy, x, 2) }),
  Rsqrt: (dy, [x]) => ({ x: term(x, 'multiplyThree', dy, tf.div(tf.rsqrt(x), x), -0.5) }),
  Relu: (dy, [x]) => ({ x: term(x, 'leak', x, dy, 0) }),
  LeakyRelu: (dy, [x], { alpha }: tf.LeakyReluAttrs) => ({ x: term(x, 'leak', x, dy, alpha) }),
  Sigmoid: (dy, [y]) => ({ x: term(y, 'sigmoidSlope', dy, y) }),
  Tanh: (dy, [y]) => ({ x: term(y, 'tanhSlope', dy, y) }),
  Sin: (dy, [x]) => ({ x: term(x, 'wave', x, dy, 0.25) }),
  Cos: (dy, [x]) => ({ x: term(x, 'wave', x, dy, 0.5) }),
  Sum: (dy, [x], { axis }: tf.SumAttrs) => spread(dy, x, axis, false),
  Mean: (dy, [x], { axis }: tf.MeanAttrs) => spread(dy, x, axis, true),
  Softmax: (dy, [y]) => ({
    logits: term(y, 'scaledDifference', y, dy, map('multiply', [dy, y], y.shape.with(-1, 1))),
  }),
  BatchMatMul: matMul,
  Slice: (dy, [x], { begin, size }: tf.SliceAttrs) => ({
    x: tf.util.arraysEqual(dy.shape, x.shape)
      ? term(x, 'copy', dy)
      : (into) => pad(dy, tf.slice_util.parseSliceParams(x, begin, size)[0], x.shape, into),
  }),
  Concat: (dy, pieces, attributes: tf.ConcatAttrs) => {
    const [axis] = tf.util.parseAxisParam(attributes.axis, dy.shape);
    const lengths = pieces.map((piece) => piece.shape[axis]);
    const begins = beginnings(lengths, axis, dy.rank);
    return begins.map((begin, i) => (into) => slice(dy, begin, pieces[i].shape, into));
  },
  Tile: (dy, [x], { reps }: tf.TileAttrs) => {
    const copies = x.shape.flatMap((length, axis) => [reps[axis], length]);
    const once = x.shape.flatMap((length) => [1, length]);
    // The other devices reduce at most six axes, so those of length 1 are left out.
    const squeeze = (shape: number[]) => shape.filter((_, axis) => copies[axis] !== 1);
    const sum = map('copy', [tf.reshape(dy, squeeze(copies))], squeeze(once));
    return { x: () => tf.reshape(sum, x.shape) };
  },
  GatherV2: (dy, [x, indices], { axis, batchDims }: tf.GatherV2Attrs) => {
    if (axis !== 0 || batchDims) return undefined;
    const rows = tf.reshape(dy, x.shape.with(0, indices.size));
    const to = tf.reshape(indices, [indices.size]);
    return { x: (into) => scatter(rows, { to }, x.shape, into) };
  },
};

const ours = new WeakSet<tf.GradFunc>();

/** The rules read floats. The stock gradients cast other types. */
export function registerGradients(): void {
  for (const [kernelName, rule] of Object.entries(RULES)) {
    const stock = tf.getGradient(kernelName);
    if (ours.has(stock.gradFunc)) continue;
    const gradFunc: tf.GradFunc = (dy, saved, attributes) => {
      const gradients =
        saved[0].dtype === 'float32'
          ? rule(dy as tf.Tensor, saved, attributes as never)
          : undefined;
      return (gradients as ReturnType<tf.GradFunc>) ?? stock.gradFunc(dy, saved, attributes);
    };
    ours.add(gradFunc);
    tf.registerGradient({ ...stock, gradFunc });
  }
}
