import * as tf from '@tensorflow/tfjs-core';
import type { Parameters } from './parameters.ts';

const MOMENTUM = 0.1;
const EPSILON = 1e-5;

/** While training it uses the batch's statistics and updates the running ones; otherwise those. */
export type BatchNorm = <T extends tf.Tensor>(x: T, training: boolean) => T;

/** Batch normalisation of the last axis, with `NAME.scale`, `.shift`, `.mean` and `.variance`. */
export function batchNorm(parameters: Parameters, name: string, channels: number): BatchNorm {
  const scale = parameters.create(`${name}.scale`, [channels], 1);
  const shift = parameters.create(`${name}.shift`, [channels], 0);
  const running = {
    mean: parameters.create(`${name}.mean`, [channels], 0, { trainable: false }),
    variance: parameters.create(`${name}.variance`, [channels], 1, { trainable: false }),
  };
  return <T extends tf.Tensor>(x: T, training: boolean) => {
    const count = x.size / channels;
    const rows = tf.reshape(x, [count, channels]);
    const { mean, variance } = training ? tf.moments(rows, 0) : running;
    if (training) {
      const unbiased = tf.mul(variance, count / Math.max(count - 1, 1));
      running.mean.assign(tf.movingAverage(running.mean, mean, 1 - MOMENTUM, 0, false));
      running.variance.assign(tf.movingAverage(running.variance, unbiased, 1 - MOMENTUM, 0, false));
    }
    const gain = tf.mul(scale, tf.rsqrt(tf.add(variance, EPSILON)));
    return tf.add<T>(tf.mul(tf.sub(x, mean), gain), shift);
  };
}
