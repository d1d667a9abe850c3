import { finishDeferred } from '@driftgraph/kernels';
import * as tf from '@tensorflow/tfjs-core';
import { type Dropout, dropout } from './element-ops.ts';
import type { Factors } from './factors.ts';
import type { Initial, Parameters } from './parameters.ts';
import { map, product } from './primitives.ts';
import { fused, type Gradient } from './tape.ts';

const productOf = (factors: () => Factors): Gradient =>
  Object.assign((into?: tf.Tensor) => product(...factors(), into), { factors });

interface Variant {
  readonly rectifyA?: boolean;
  /** Dropout of x. Only with `rectifyA`, whose mask then serves for both. */
  readonly thinning?: Dropout;
  readonly deferred?: boolean;
}

function affine<T extends tf.Tensor>(
  x: T,
  weights: tf.Tensor,
  bias: tf.Tensor | undefined,
  { rectifyA, thinning, deferred }: Variant = {},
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
    const saved = save({
      x: flat(thinning ? dropout(x, thinning.rate, thinning.seed) : x),
      weights,
    });
    return {
      value: unflat(product(saved.x, weights, { bias, rectifyA, deferred })),
      gradients: (dy) => ({
        x: (into) => {
          const mask = rectifyA ? saved.x : undefined;
          const sum = x.rank === 2 && !mask ? into : undefined;
          const scaled = thinning ? map('divide', [dy, 1 - thinning.rate]) : dy;
          return unflat(product(flat(scaled), saved.weights, { transposeB: true, mask }, sum));
        },
        weights: productOf(() => [saved.x, flat(dy), { transposeA: true, rectifyA }]),
        bias: (into) => map('copy', [dy], bias?.shape, into),
      }),
    };
  });
}

/** x · weights + bias, along the last axis of `x`. */
export function linear<T extends tf.Tensor>(x: T, weights: tf.Tensor, bias?: tf.Tensor): T {
  return affine(x, weights, bias);
}

/** `linear` of a matrix, which the other threads work on while this one runs `meanwhile`. */
export function linearDuring<Result>(
  x: tf.Tensor2D,
  { weights, bias }: { weights: tf.Tensor; bias?: tf.Tensor },
  meanwhile: () => Result,
): [output: tf.Tensor2D, result: Result] {
  const output = affine(x, weights, bias, { deferred: true });
  try {
    return [output, meanwhile()];
  } finally {
    finishDeferred();
  }
}

/** `linear` of relu(x), after `thinning` if that is given. The zeroed values are skipped, in the gradients too. */
export function rectifiedLinear<T extends tf.Tensor>(
  x: T,
  weights: tf.Tensor,
  bias?: tf.Tensor,
  thinning?: Dropout,
): T {
  return affine(x, weights, bias, { rectifyA: true, thinning });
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
