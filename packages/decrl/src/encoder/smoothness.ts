import { lerp, normalise, rowDots, tf } from '@driftgraph/tensor';
import type { Settings } from '../settings.ts';

/** Equation 6: how far the clusters have turned since the last snapshot. */
export function clusterChange(past: tf.Tensor2D, now: tf.Tensor2D): tf.Tensor {
  return tf.sub(1, tf.mean(rowDots(normalise(past), normalise(now))));
}

/** Equation 17: trades the event loss against the window's mean change. */
export function withSmoothness(
  loss: tf.Tensor,
  changes: tf.Tensor[],
  settings: Settings,
): tf.Tensor {
  if (settings.without.includes('smoothness')) return loss;
  const change = changes.length > 0 ? tf.div(tf.addN(changes), changes.length) : tf.scalar(0);
  return lerp(loss, change, settings.smoothness);
}
