import * as tf from '@tensorflow/tfjs-core';
import type { Initial, Parameters } from './parameters.ts';

/** x · weights + bias, along the last axis of `x`. */
export function linear<T extends tf.Tensor>(x: T, weights: tf.Tensor, bias?: tf.Tensor): T {
  const [inputs, outputs] = weights.shape;
  const product = tf.matMul(tf.reshape(x, [x.size / inputs, inputs]), weights);
  return tf.reshape(bias ? tf.add(product, bias) : product, x.shape.with(-1, outputs)) as T;
}

export interface DenseOptions {
  /** Default: uniform within ±1/√inputs. */
  weights?: Initial;
  /** `false` for none. Default 0. */
  bias?: Initial | false;
}

export interface Dense {
  <T extends tf.Tensor>(x: T): T;
  /** inputs × outputs */
  readonly weights: tf.Variable;
  readonly bias?: tf.Variable;
}

/** A `linear` layer with its own parameters, `NAME.weights` and `NAME.bias`. */
export function dense(
  parameters: Parameters,
  name: string,
  inputs: number,
  outputs: number,
  initial: DenseOptions = {},
): Dense {
  const { weights: draw = { uniform: inputs ** -0.5 }, bias: offset = 0 } = initial;
  const weights = parameters.create(`${name}.weights`, [inputs, outputs], draw);
  const bias = offset === false ? undefined : parameters.create(`${name}.bias`, [outputs], offset);
  return Object.assign(<T extends tf.Tensor>(x: T) => linear(x, weights, bias), { weights, bias });
}
