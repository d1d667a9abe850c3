import type { Operation } from '@driftgraph/kernels';
import * as tf from '@tensorflow/tfjs-core';
import { keptShape } from '../shapes.ts';
import { commonShape, map, mapTo, type Operand, product } from './arrays.ts';
import { backend } from './backend.ts';
import type { Inputs, Kernel } from './kernel.ts';

const unary =
  (operation: Operation, ...constants: number[]): Kernel =>
  ({ x }) =>
    map(operation, [x, ...constants]);

const binary =
  (operation: Operation): Kernel =>
  ({ a, b }) =>
    map(operation, [a, b]);

const test = (operation: Operation, ...operands: Operand[]) =>
  mapTo(backend().blank(commonShape(operands), 'bool'), operation, operands);

function reduce(
  operation: Operation,
  x: tf.Tensor,
  other: (count: number) => Operand,
  { axis, keepDims }: tf.SumAttrs,
): tf.Tensor {
  const axes = tf.util.parseAxisParam(axis, x.shape);
  const kept = keptShape(x.shape, axes);
  const out = backend().blank(keepDims ? kept : kept.filter((_, at) => !axes.includes(at)));
  return mapTo(out, operation, [x, other(x.size / out.size)], kept);
}

function softmax({ logits }: Inputs): tf.Tensor {
  const rows = logits.shape.with(-1, 1);
  const powers = map('expDifference', [logits, map('maximum', [logits, logits], rows)]);
  return mapTo(powers, 'divide', [powers, map('copy', [powers], rows)]);
}

/** For float32 inputs. */
export const floatKernels: Record<string, Kernel> = {
  Abs: unary('abs'),
  Cos: unary('wave', 1, 0.25),
  Exp: unary('expDifference', 0),
  Log: unary('log'),
  Log1p: unary('log1p'),
  Neg: unary('multiply', -1),
  Relu: unary('clip', 0, Infinity),
  Rsqrt: unary('rsqrt'),
  Sigmoid: unary('sigmoid'),
  Sin: unary('wave', 1, 0),
  Softplus: unary('softplus'),
  Sqrt: unary('sqrt'),
  Tanh: unary('tanh'),
  Square: ({ x }) => map('multiply', [x, x]),
  Reciprocal: ({ x }) => map('divide', [1, x]),
  Step: ({ x }, { alpha }: tf.StepAttrs) => map('leak', [x, 1, alpha]),
  LeakyRelu: ({ x }, { alpha }: tf.LeakyReluAttrs) => map('leak', [x, x, alpha]),
  ClipByValue: ({ x }, { clipValueMin, clipValueMax }: tf.ClipByValueAttrs) =>
    map('clip', [x, clipValueMin, clipValueMax]),

  Add: binary('add'),
  Sub: binary('subtract'),
  Multiply: binary('multiply'),
  RealDiv: binary('divide'),
  Maximum: binary('maximum'),
  Minimum: binary('minimum'),
  SquaredDifference: binary('squaredDifference'),
  AddN: (terms) => {
    const [first, ...rest] = Object.values(terms);
    return rest.reduce((sum, x) => map('copy', [x], x.shape, sum), map('copy', [first]));
  },

  Sum: ({ x }, attributes: tf.SumAttrs) => reduce('copy', x, () => 0, attributes),
  Mean: ({ x }, attributes: tf.MeanAttrs) =>
    x.size > 0 ? reduce('multiply', x, (count) => 1 / count, attributes) : undefined,
  Min: ({ x }, attributes: tf.MinAttrs) => reduce('minimum', x, () => x, attributes),
  Max: ({ x }, { reductionIndices: axis, keepDims }: tf.MaxAttrs) =>
    reduce('maximum', x, () => x, { axis, keepDims }),
  Softmax: softmax,
  BatchMatMul: ({ a, b }, attributes: tf.BatchMatMulAttrs) => product(a, b, attributes),
  _FusedMatMul: (
    { a, b, bias, preluActivationWeights: slopes },
    { transposeA, transposeB, activation, leakyreluAlpha }: tf._FusedMatMulAttrs,
  ) => {
    const out = product(a, b, { transposeA, transposeB });
    if (bias) map('copy', [bias], out.shape, out);
    return tf.backend_util.applyActivation(out, activation, slopes, leakyreluAlpha);
  },
};

/** For float32 and boolean inputs. */
export const logicKernels: Record<string, Kernel> = {
  Greater: ({ a, b }) => test('greater', a, b),
  GreaterEqual: ({ a, b }) => test('greaterEqual', a, b),
  Less: ({ a, b }) => test('greater', b, a),
  LessEqual: ({ a, b }) => test('greaterEqual', b, a),
  Equal: ({ a, b }) => test('equal', a, b),
  NotEqual: ({ a, b }) => test('equal', test('equal', a, b), 0),
  LogicalAnd: ({ a, b }) => test('multiply', a, b),
  LogicalOr: ({ a, b }) => test('maximum', a, b),
  Cast: ({ x }, { dtype }: tf.CastAttrs) => {
    if (dtype !== 'float32') return undefined;
    return x.dtype === 'bool' ? map('copy', [x]) : tf.clone(x);
  },
  LogicalNot: ({ x }) => test('equal', x, 0),
  Select: ({ condition, t, e }) =>
    mapTo(backend().blank(t.shape, tf.upcastType(t.dtype, e.dtype)), 'select', [condition, t, e]),
};
