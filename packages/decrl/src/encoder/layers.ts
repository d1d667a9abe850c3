import { alignClusters } from '@driftgraph/clustering';
import { type Matrix, rowOf } from '@driftgraph/core';
import {
  type Dense,
  dense,
  normalise,
  type Parameters,
  stopGradient,
  tf,
} from '@driftgraph/tensor';

export type Affine = Dense & { readonly bias: tf.Variable };

/** A dense layer whose bias, like its weights, starts uniform within ±1/√inputs. */
export function affine(
  parameters: Parameters,
  name: string,
  inputs: number,
  outputs: number,
): Affine {
  return dense(parameters, name, inputs, outputs, { bias: { uniform: inputs ** -0.5 } }) as Affine;
}

/** A tensor's values, outside the reach of gradients. */
export function toMatrix(table: tf.Tensor2D): Matrix {
  const [rows, columns] = table.shape;
  return { rows, columns, data: table.dataSync<'float32'>() };
}

/** For each row of `earlier`, the row of `later` that continues it, by their cosines. */
export function matchRows(earlier: tf.Tensor2D, later: tf.Tensor2D): Int32Array {
  const [left, right] = [earlier, later].map((table) => normalise(stopGradient(table)));
  const cosines = toMatrix(tf.matMul(left, right, false, true));
  return alignClusters(Array.from({ length: cosines.rows }, (_, row) => rowOf(cosines, row)));
}
