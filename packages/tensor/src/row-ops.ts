import * as tf from '@tensorflow/tfjs-core';

/** Row numbers. */
export type Rows = Int32Array | tf.Tensor;

const toTensor = (rows: Rows) =>
  (rows instanceof Int32Array ? tf.tensor1d(rows, 'int32') : rows) as tf.Tensor1D;

/** out[i] = table[rows[i]] */
export function gatherRows<T extends tf.Tensor>(table: T, rows: Rows): T {
  return tf.gather(table, toTensor(rows));
}

/** out[segments[i]] += x[i], where out has `count` rows. */
export function segmentSum<T extends tf.Tensor>(x: T, segments: Rows, count: number): T {
  return tf.unsortedSegmentSum(x, toTensor(segments), count);
}

/** out[to[i]] += weights[i] × table[from[i]], where out has `count` rows. Weights default to 1. */
export function sparseProduct(
  table: tf.Tensor,
  { from, to, weights }: { from: Rows; to: Rows; weights?: Float32Array | tf.Tensor },
  count: number,
): tf.Tensor2D {
  const rows = gatherRows(table as tf.Tensor2D, from);
  const weighted = weights ? tf.mul(rows, tf.reshape(weights, [rows.shape[0], 1])) : rows;
  return segmentSum(weighted as tf.Tensor2D, to, count);
}

/** Σ a × b along the last axis, which is dropped. */
export function rowDots(a: tf.Tensor, b: tf.Tensor): tf.Tensor {
  return tf.sum(tf.mul(a, b), -1);
}

/** Scales to length 1 along the last axis. Zeros stay so. */
export function normalise<T extends tf.Tensor>(x: T): T {
  return tf.mul(x, tf.rsqrt(tf.maximum(tf.sum(tf.square(x), -1, true), 1e-24)));
}
