import type { Matrix } from '@driftgraph/core';
import { clear } from '@driftgraph/kernels/internal';
import * as tf from '@tensorflow/tfjs-core';
import { ArrayBackend, backend } from './arrays/backend.ts';

/** A constant whose values `write` puts into zeros. On our own backends they are not copied again. */
export function writeTensor<T extends tf.Tensor>(
  shape: number[],
  write: (zeros: Float32Array) => void,
): T {
  if (tf.backend() instanceof ArrayBackend) {
    const tensor = backend().blank(shape);
    // Cleared by this thread alone, so that the memory is in its cache when it writes.
    clear(backend().floats(tensor));
    write(backend().floats(tensor));
    return tensor as T;
  }
  const values = new Float32Array(tf.util.sizeFromShape(shape));
  write(values);
  return tf.tensor(values, shape) as T;
}

/** A matrix as a constant, or only its `chosen` rows. */
export function toTensor({ rows, columns, data }: Matrix, chosen?: ArrayLike<number>): tf.Tensor2D {
  if (!chosen) return tf.tensor2d(data, [rows, columns]);
  return writeTensor([chosen.length, columns], (values) => {
    for (let i = 0; i < chosen.length; i++) {
      const row = chosen[i];
      if (!(row >= 0 && row < rows))
        throw new RangeError(`There is no row ${row} in a table of ${rows} rows.`);
      values.set(data.subarray(row * columns, (row + 1) * columns), i * columns);
    }
  });
}
