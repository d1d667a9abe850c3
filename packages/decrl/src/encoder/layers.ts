import type { Matrix } from '@driftgraph/core';
import { type Dense, dense, type Parameters, tf } from '@driftgraph/tensor';

/** A dense layer whose bias, like its weights, starts uniform within ±1/√inputs. */
export function affine(
  parameters: Parameters,
  name: string,
  inputs: number,
  outputs: number,
): Dense {
  return dense(parameters, name, inputs, outputs, { bias: { uniform: inputs ** -0.5 } });
}

export function leadingRows(table: tf.Tensor2D, count: number): tf.Tensor2D {
  return count === table.shape[0] ? table : tf.slice(table, 0, count);
}

/** A tensor's values, outside the reach of gradients. */
export function toMatrix(table: tf.Tensor2D): Matrix {
  const [rows, columns] = table.shape;
  return { rows, columns, data: table.dataSync<'float32'>() };
}
