import * as tf from '@tensorflow/tfjs-core';
import type { Initial, Parameters } from './parameters.ts';
import { map, product } from './primitives.ts';
import { fused } from './tape.ts';

function affine<T extends tf.Tensor>(
  x: T,
  weights: tf.Tensor,
  bias: tf.Tensor | undefined,
  rectifyA: boolean,
): T {
  const [inputs, outputs] = weights.shape;
  if (weights.rank !== 2 || x.shape.at(-1) !== inputs || (bias && bias.size !== outputs)) {
    const shapes = [x, weights, bias].flatMap((part) => (part ? `[${part.shape}]` : []));
    throw new Error(`The shapes ${shapes.join(', ')} do not fit x · weights + bias.`);
  }
  const rows = tf.util.sizeFromShape(x.shape.slice(0, -1));
  const flat = (y: tf.Tensor) => (y.rank === 2 ? y : tf.reshape(y, [rows, y.shape[y.rank - 1]]));
  const unflat = (y: tf.Tensor) =>
    x.rank === 2 ? y : tf.reshape(y, x.shape.with(-1, y.shape[1] as number));
  return fused({ x, weights, bias }, (save) => {
    const saved = save({ x: flat(x), weights });
    return {
      value: unflat(product(saved.x, weights, { bias, rectifyA })),
      gradients: (dy) => ({
        x: (into) => {
          const mask = rectifyA ? saved.x : undefined;
          const sum = x.rank === 2 && !mask ? into : undefined;
          return unflat(product(flat(dy), saved.weights, { transposeB: true, mask }, sum));
        },
        weights: (into) => product(saved.x, flat(dy), { transposeA: true, rectifyA }, into),
        bias: (into) => map('copy', [dy], bias?.shape, into),
      }),
    };
  });
}

/** x · weights + bias, along the last axis of `x`. */
export function linear<T extends tf.Tensor>(x: T, weights: tf.Tensor, bias?: tf.Tensor): T {
  return affine(x, weights, bias, false);
}

/** `linear` of relu(x). The values that relu zeroes are skipped, in the gradients too. */
export function rectifiedLinear<T extends tf.Tensor>(
  x: T,
  weights: tf.Tensor,
  bias?: tf.Tensor,
): T {
  return affine(x, weights, bias, true);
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
