import { deriveSeed } from '@driftgraph/core';
import { Arena, mapArrays } from '@driftgraph/kernels';
import * as tf from '@tensorflow/tfjs-core';
import * as arrays from './arrays/arrays.ts';
import { wasm } from './devices/wasm.ts';
import { hasPrimitives, map } from './primitives.ts';
import { fused } from './tape.ts';

/** For `cuda` and `webgpu`, the kernels draw the factors that `wasm` would apply. */
function dropoutMask(shape: number[], rate: number, key: number): tf.Tensor {
  using arena = new Arena();
  const data = arena.float32(tf.util.sizeFromShape(shape));
  const out = { data, offset: 0, steps: [1] };
  mapArrays('dropout', [data.length], out, [1, rate, key], { threads: wasm.threads });
  return tf.tensor(data.slice(), shape);
}

/** The arguments of one `dropout`. */
export interface Dropout {
  readonly rate: number;
  readonly seed: number;
}

/** Zeroes each value with probability `rate` and scales up the rest. The seed fixes which. */
export function dropout<T extends tf.Tensor>(x: T, rate: number, seed: number): T {
  if (rate === 0) return x;
  // The key travels as a float32, which holds 24 bits.
  const key = deriveSeed(seed, 0) >> 7;
  return fused({ x }, (save) => {
    const mask = hasPrimitives() ? undefined : save({ mask: dropoutMask(x.shape, rate, key) }).mask;
    const drop = (values: tf.Tensor) =>
      mask ? tf.mul(values, mask) : arrays.map('dropout', [values, rate, key]);
    return { value: drop(x), gradients: (dy) => ({ x: () => drop(dy) }) };
  });
}

/** from + weight × (to − from): a gate. The three broadcast. */
export function lerp<T extends tf.Tensor>(from: T, to: T, weight: tf.Tensor | number): T {
  const gate = typeof weight === 'number' ? undefined : weight;
  return fused({ from, to, gate }, (save) => {
    const saved = save(gate ? { from, to, gate } : ({} as Record<string, tf.Tensor>));
    const share = saved.gate ?? weight;
    return {
      value: map('lerp', [from, to, weight]),
      gradients: (dy) => ({
        from: (into) => map('scaledDifference', [dy, 1, share], from.shape, into),
        to: (into) => map('multiply', [dy, share], to.shape, into),
        gate: (into) => map('scaledDifference', [dy, saved.to, saved.from], gate?.shape, into),
      }),
    };
  });
}
