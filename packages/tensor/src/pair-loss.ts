import * as tf from '@tensorflow/tfjs-core';

/** The weighted sum of −ln σ(sign × logit). A sign is 1 for a pair that met, and −1 for a negative. */
export function pairLoss(
  logits: tf.Tensor,
  { signs, weights }: { signs: Float32Array; weights: Float32Array },
): tf.Tensor {
  return tf.sum(tf.mul(tf.softplus(tf.neg(tf.mul(logits, signs))), weights));
}
