import type { Matrix } from '@driftgraph/core';
import * as tf from '@tensorflow/tfjs-core';
import type { Adam } from './adam.ts';
import { scatter } from './primitives.ts';
import { fused } from './tape.ts';
import { writeTensor } from './to-tensor.ts';

/** A model's own loss, and the embedding rows that it was computed from. */
export interface ForwardPass {
  readonly loss: tf.Tensor;
  readonly rows: tf.Tensor;
}

/** The gradient of a loss computed outside TensorFlow.js: a row of `values` for each of `rows`. */
export type ExtraGradient = (table: Matrix) => { rows: Int32Array; values: Float32Array };

/** Adds nothing to the loss, but `extra`'s gradient to that of the rows. */
function extraTerm(table: tf.Tensor, extra: ExtraGradient): tf.Tensor {
  const [rowCount, columns] = table.shape as number[];
  const data = table.dataSync<'float32'>();
  const { rows, values } = extra({ rows: rowCount, columns, data });
  return fused({ table }, (save) => {
    const given = writeTensor([rows.length, columns], (zeros) =>
      zeros.set(values.subarray(0, zeros.length)),
    );
    const saved = save({ given, to: tf.tensor1d(rows, 'int32') });
    return {
      value: tf.scalar(0),
      gradients: () => ({
        table: (into) => scatter(saved.given, { to: saved.to }, table.shape, into),
      }),
    };
  });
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

/** One step down a model's own loss plus an extra one of its rows. Returns the model's own loss. */
export function minimiseWithExtra(
  optimiser: Adam,
  forward: () => ForwardPass,
  learningRate: number,
  extra?: ExtraGradient,
): Promise<number> {
  return optimiser.minimise(() => {
    const { loss, rows } = forward();
    return extra ? tf.add(loss, extraTerm(rows, extra)) : loss;
  }, learningRate);
}
