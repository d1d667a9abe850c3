import type * as tf from '@tensorflow/tfjs-core';

export interface ProductOptions {
  readonly transposeA?: boolean;
  readonly transposeB?: boolean;
  readonly bias?: tf.Tensor;
  /** Takes relu(a). Not with `transposeB`. */
  readonly rectifyA?: boolean;
  /** The result is 0 where this is not positive. Only with `transposeB` alone, and no `into`. */
  readonly mask?: tf.Tensor;
  /** As in the kernels' `multiply`. Only for matrices. */
  readonly deferred?: boolean;
}

/** The arguments of a `product`. */
export type Factors = [a: tf.Tensor, b: tf.Tensor, options: ProductOptions];
