import * as tf from '@tensorflow/tfjs-core';
import type { Parameters } from './parameters.ts';
import { map } from './primitives.ts';
import { fused, type Gradient, stopGradient } from './tape.ts';

const MOMENTUM = 0.1;
const EPSILON = 1e-5;

/** While training it uses the batch's statistics and updates the running ones; otherwise those. */
export interface BatchNorm {
  <T extends tf.Tensor>(x: T, training: boolean): T;
  /** The layer as x × gain + offset, to fold into a linear layer before it. Training gives `batch`. */
  fold(batch?: Moments): { gain: tf.Tensor; offset: tf.Tensor };
}

/** Each channel's mean and variance over `count` values. */
interface Moments {
  readonly mean: tf.Tensor;
  readonly variance: tf.Tensor;
  readonly count: number;
}

/** Batch normalisation of the last axis, with `NAME.scale`, `.shift`, `.mean` and `.variance`. */
export function batchNorm(parameters: Parameters, name: string, channels: number): BatchNorm {
  const scale = parameters.create(`${name}.scale`, [channels], 1);
  const shift = parameters.create(`${name}.shift`, [channels], 0);
  const running = {
    mean: parameters.create(`${name}.mean`, [channels], 0, { trainable: false }),
    variance: parameters.create(`${name}.variance`, [channels], 1, { trainable: false }),
  };
  const update = (variable: tf.Variable, value: tf.Tensor) =>
    variable.assign(map('lerp', [variable, value, MOMENTUM]));

  function remember({ mean, variance, count }: Moments): void {
    if (count > 0) update(running.mean, stopGradient(mean));
    if (count > 1) update(running.variance, tf.mul(stopGradient(variance), count / (count - 1)));
  }

  function measure(x: tf.Tensor, count: number): Moments {
    const mean = tf.div(map('copy', [x], [channels]), count);
    return {
      mean,
      variance: tf.div(map('squaredDifference', [x, mean], [channels]), count),
      count,
    };
  }

  function fold(batch?: Moments) {
    if (batch) remember(batch);
    const { mean, variance } = batch ?? running;
    const inverse = tf.rsqrt(tf.add(variance, EPSILON));
    const gain = tf.mul(scale, inverse);
    return { mean, inverse, gain, offset: tf.sub(shift, tf.mul(mean, gain)) };
  }

  const layer = <T extends tf.Tensor>(x: T, training: boolean): T =>
    fused({ x, scale, shift }, (save) => {
      const count = x.size / channels;
      const { mean, inverse, gain, offset } = fold(training ? measure(x, count) : undefined);
      const saved = save({ x, mean, inverse, gain });
      return {
        value: map('multiplyAdd', [x, gain, offset]),
        gradients: (dy) => {
          const { x, mean, inverse, gain } = saved;
          const ofShift = map('copy', [dy], [channels]);
          const ofScale = tf.mul(map('scaledDifference', [dy, x, mean], [channels]), inverse);
          const ofInput: Gradient = (into) => {
            if (!training) return map('multiply', [dy, gain], x.shape, into);
            // The batch's own statistics take away the parts of dy along 1 and along x − mean.
            const slope = tf.div(tf.mul(ofScale, inverse), count);
            const level = tf.sub(tf.div(ofShift, count), tf.mul(slope, mean));
            const explained = map('multiplyAdd', [x, slope, level]);
            return map('scaledDifference', [gain, dy, explained], x.shape, into);
          };
          return { x: ofInput, scale: () => ofScale, shift: () => ofShift };
        },
      };
    });
  return Object.assign(layer, { fold });
}
