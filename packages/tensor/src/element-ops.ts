import { Random } from '@driftgraph/core';
import * as tf from '@tensorflow/tfjs-core';

/** Zeroes each value with probability `rate` and scales up the rest. The seed fixes which. */
export function dropout<T extends tf.Tensor>(x: T, rate: number, seed: number): T {
  if (rate === 0) return x;
  const random = new Random(seed);
  const mask = new Float32Array(x.size).map(() => (random.next() < rate ? 0 : 1 / (1 - rate)));
  return tf.mul(x, tf.tensor(mask, x.shape));
}

/** from + weight × (to − from): a gate. */
export function lerp<T extends tf.Tensor>(from: T, to: T, weight: tf.Tensor | number): T {
  return tf.add(from, tf.mul(weight, tf.sub(to, from)));
}

/** The same values, as a constant. */
export function stopGradient<T extends tf.Tensor>(x: T): T {
  const engine = tf.engine();
  engine.backend.incRef(x.dataId);
  return engine.makeTensorFromTensorInfo(x) as T;
}
