// What gradients and fused operations are written in. On our own backends each is one pass over
// memory, and adds to `into` if that is given; elsewhere each is made of TensorFlow.js's operations.

import * as tf from '@tensorflow/tfjs-core';
import * as arrays from './arrays/arrays.ts';
import { ArrayBackend } from './arrays/backend.ts';
import { nativeOp } from './devices/native-op.ts';
import type { ProductOptions } from './factors.ts';
import { isRecording, stopGradient } from './tape.ts';

export type { Entries } from './arrays/arrays.ts';

/** The primitives record nothing, so they cannot serve while a gradient is itself differentiated. */
export const hasPrimitives = (): boolean => tf.backend() instanceof ArrayBackend && !isRecording();

/** Whether `x` is on one of our backends and no other tensor shares its memory. */
export const isWritable = (x: tf.Tensor): boolean =>
  hasPrimitives() && tf.backend().refCount(x.dataId) === 1;

type Operand = arrays.Operand;

type Formula =
  | 'copy'
  | 'subtract'
  | 'multiply'
  | 'divide'
  | 'squaredDifference'
  | 'multiplyThree'
  | 'multiplyAdd'
  | 'scaledDifference'
  | 'lerp'
  | 'leak'
  | 'wave'
  | 'sigmoidSlope'
  | 'tanhSlope';

const FORMULAS: Record<Formula, (a: Operand, b: Operand, c: Operand) => tf.Tensor> = {
  copy: (a) => (typeof a === 'number' ? tf.scalar(a) : a),
  subtract: (a, b) => tf.sub(a, b),
  multiply: (a, b) => tf.mul(a, b),
  divide: (a, b) => tf.div(a, b),
  squaredDifference: (a, b) => tf.squaredDifference(a, b),
  multiplyThree: (a, b, c) => tf.mul(tf.mul(b, c), a),
  multiplyAdd: (a, b, c) => tf.add(tf.mul(a, b), c),
  scaledDifference: (a, b, c) => tf.mul(a, tf.sub(b, c)),
  lerp: (a, b, c) => tf.add(a, tf.mul(c, tf.sub(b, a))),
  leak: (a, b, c) =>
    nativeOp('LeakyReluGrad', [b, a], { alpha: c }) ?? tf.mul(b, tf.step(a, c as number)),
  // Only the phases 0, ¼ and ½ are asked for.
  wave: (a, b, c) => tf.mul(b, c === 0 ? tf.sin(a) : c === 0.25 ? tf.cos(a) : tf.neg(tf.sin(a))),
  sigmoidSlope: (a, b) => nativeOp('SigmoidGrad', [b, a]) ?? tf.mul(tf.mul(a, b), tf.sub(1, b)),
  tanhSlope: (a, b) => nativeOp('TanhGrad', [b, a]) ?? tf.mul(a, tf.sub(1, tf.square(b))),
};

/** An element-wise operation, with its result summed or repeated to `shape`. */
export function map(
  operation: Formula,
  operands: Operand[],
  shape?: number[],
  into?: tf.Tensor,
): tf.Tensor {
  const [a, b, c] = operands;
  const sameShape = (x: tf.Tensor) => !shape || tf.util.arraysEqual(x.shape, shape);
  if (operation === 'copy' && !into && typeof a !== 'number' && sameShape(a)) {
    // A tensor of its own, as TensorFlow.js's tape disposes of each gradient that it has summed.
    return isRecording() ? tf.clone(a) : stopGradient(a);
  }
  if (hasPrimitives()) return arrays.map(operation, operands, shape, into);
  const result = FORMULAS[operation](a, b, c);
  if (!shape || sameShape(result)) return result;
  const common = arrays.commonShape([result], shape);
  const whole = tf.util.arraysEqual(common, result.shape) ? result : tf.broadcastTo(result, common);
  const axes = tf.backend_util.getReductionAxes(shape, whole.shape);
  const sum = axes.length > 0 ? tf.sum(whole, axes, whole.rank === shape.length) : whole;
  return sameShape(sum) ? sum : tf.reshape(sum, shape);
}

export function product(
  a: tf.Tensor,
  b: tf.Tensor,
  options: ProductOptions,
  into?: tf.Tensor,
): tf.Tensor {
  if (hasPrimitives()) return arrays.product(a, b, options, into);
  const { transposeA, transposeB, bias, rectifyA, mask } = options;
  const out = tf.matMul(rectifyA ? tf.relu(a) : a, b, transposeA, transposeB);
  if (mask) return map('leak', [mask, out, 0]);
  return bias ? tf.add(out, bias) : out;
}

export function toUnit(x: tf.Tensor): arrays.Unit {
  if (hasPrimitives()) return arrays.toUnit(x);
  const squares = map('multiply', [x, x], x.shape.with(-1, 1));
  const scale = tf.rsqrt(tf.clipByValue(squares, 1e-24, Infinity));
  return { value: tf.mul(x, scale), scale };
}

export function unitGradient(dy: tf.Tensor, unit: arrays.Unit, into?: tf.Tensor): tf.Tensor {
  if (hasPrimitives()) return arrays.unitGradient(dy, unit, into);
  const along = map('multiplyThree', [dy, unit.value, -1], unit.scale.shape);
  return tf.mul(map('multiplyAdd', [unit.value, along, dy]), unit.scale);
}

export function slice(x: tf.Tensor, begin: number[], size: number[], into?: tf.Tensor): tf.Tensor {
  return hasPrimitives() ? arrays.slice(x, begin, size, into) : tf.slice(x, begin, size);
}

/** Zeros of `shape`, with `x` from `begin` on. */
export function pad(x: tf.Tensor, begin: number[], shape: number[], into?: tf.Tensor): tf.Tensor {
  if (into) return arrays.place(into, begin, x, true);
  return tf.pad(
    x,
    begin.map((before, axis) => [before, shape[axis] - x.shape[axis] - before]),
  );
}

export function scatter(
  table: tf.Tensor,
  entries: arrays.Entries,
  shape: number[],
  into?: tf.Tensor,
): tf.Tensor {
  if (hasPrimitives()) return arrays.scatter(table, entries, shape, into);
  const { from, to, weights } = entries;
  // TensorFlow.js cannot sum no rows.
  if ((from?.size ?? table.size) === 0) return tf.zeros(shape);
  let rows = from ? tf.gather(table, from) : table;
  if (weights) rows = tf.mul(rows, tf.reshape(weights, [weights.size, 1]));
  return to ? tf.unsortedSegmentSum(rows, to as tf.Tensor1D, shape[0]) : rows;
}

/** out[i] = a[from[i]] · b[to[i]] */
export function listedDots(
  a: tf.Tensor,
  b: tf.Tensor,
  entries: arrays.Entries,
  count: number,
): tf.Tensor {
  if (hasPrimitives()) return arrays.listedDots(a, b, entries, count);
  const shape = a.shape.with(0, count);
  const rows = [scatter(a, { from: entries.from }, shape), scatter(b, { from: entries.to }, shape)];
  return map('multiply', rows, [count, 1]);
}
