import * as tf from '@tensorflow/tfjs-core';
import type { Factors } from './factors.ts';

/** Gives one input's gradient. Offered `into`, it may add to that in place and return it. */
export interface Gradient {
  (into?: tf.Tensor): tf.Tensor;
  /** Given where it is one product of matrices, which may then be taken later instead. */
  readonly factors?: () => Factors;
}

/** Whether operations are being recorded for a gradient. */
export function isRecording(): boolean {
  const { gradientDepth, kernelDepth } = tf.engine().state;
  return gradientDepth > 0 && kernelDepth === 0;
}

/** The same values, as a constant. */
export function stopGradient<T extends tf.Tensor>(x: T): T {
  const engine = tf.engine();
  engine.backend.incRef(x.dataId);
  return engine.makeTensorFromTensorInfo(x) as T;
}

/** Returns tensors that last until the gradient has been taken. */
type Save = <T extends Record<string, tf.Tensor | undefined>>(tensors: T) => T;

/**
 * Records `forward` as one operation, with a gradient written by hand. Unlike `tf.customGrad`, it
 * computes only the inputs' gradients that are needed.
 */
export function fused<Name extends string, T extends tf.Tensor>(
  inputs: Record<Name, tf.Tensor | undefined>,
  forward: (save: Save) => {
    value: tf.Tensor;
    gradients: (dy: tf.Tensor) => Record<NoInfer<Name>, Gradient>;
  },
): T {
  const given = Object.entries(inputs).filter(([, x]) => x) as [string, tf.Tensor][];
  for (const [name, { dtype }] of given) {
    if (dtype !== 'float32') throw new Error(`"${name}" must be float32, not ${dtype}.`);
  }
  const { state } = tf.engine();
  const recording = isRecording();
  const saved: tf.Tensor[] = [];
  const save: Save = (tensors) => {
    if (!recording) return tensors;
    const lasting: Record<string, tf.Tensor> = {};
    for (const [name, x] of Object.entries(tensors)) {
      if (!x) continue;
      lasting[name] = tf.keep(stopGradient(x));
      saved.push(lasting[name]);
    }
    return lasting as typeof tensors;
  };
  state.kernelDepth++;
  try {
    return tf.tidy(() => {
      const { value, gradients } = forward(save);
      if (!recording) return value;
      state.activeTape.push({
        id: state.nextTapeNodeId++,
        kernelName: 'Fused',
        inputs: Object.fromEntries(given),
        outputs: [value],
        saved,
        gradient: ([dy]) => {
          if (isRecording()) throw new Error('This operation has no second derivative.');
          return gradients(dy);
        },
      });
      return value;
    }) as T;
  } catch (error) {
    tf.dispose(saved);
    throw error;
  } finally {
    state.kernelDepth--;
  }
}
