import type { Matrix } from '@driftgraph/core';
import * as tf from '@tensorflow/tfjs-core';
import type { Adam } from './adam.ts';

/** A model's own loss, and the embedding rows that it was computed from. */
export interface ForwardPass {
  readonly loss: tf.Tensor;
  readonly rows: tf.Tensor;
}

/** The gradient of a loss computed outside TensorFlow.js: a row of `values` for each of `rows`. */
export type ExtraGradient = (table: Matrix) => { rows: Int32Array; values: Float32Array };

function denseGradient(extra: ExtraGradient, shape: number[], data: Float32Array): Float32Array {
  const [rowCount, columns] = shape;
  const { rows, values } = extra({ rows: rowCount, columns, data });
  const gradient = new Float32Array(data.length);
  for (let i = 0; i < rows.length; i++) {
    gradient.set(values.subarray(i * columns, (i + 1) * columns), rows[i] * columns);
  }
  return gradient;
}

/** The values of the tensor that `compute` returns. Every tensor it makes is freed. */
export async function evaluate(compute: () => tf.Tensor): Promise<Float32Array> {
  const result = tf.tidy(compute);
  try {
    return await result.data<'float32'>();
  } finally {
    result.dispose();
  }
}

/**
 * One step down a model's own loss plus an extra one, whose gradient g for the rows z enters as the
 * term Σ z·g. Returns the model's own loss.
 */
export async function minimiseWithExtra(
  optimiser: Adam,
  forward: () => ForwardPass,
  learningRate: number,
  extra?: ExtraGradient,
): Promise<number> {
  if (!extra) return optimiser.minimise(() => forward().loss, learningRate);
  const kept: tf.Tensor[] = [];
  try {
    await optimiser.minimise(() => {
      const { loss, rows } = forward();
      kept.push(tf.keep(tf.clone(loss)));
      const gradient = denseGradient(extra, rows.shape, rows.dataSync<'float32'>());
      return tf.add(loss, tf.sum(tf.mul(rows, tf.tensor(gradient, rows.shape))));
    }, learningRate);
    return (await kept[0].data())[0];
  } finally {
    tf.dispose(kept);
  }
}
