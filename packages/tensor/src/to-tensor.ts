import type { Matrix } from '@driftgraph/core';
import * as tf from '@tensorflow/tfjs-core';

export function toTensor({ rows, columns, data }: Matrix): tf.Tensor2D {
  return tf.tensor2d(data, [rows, columns]);
}
