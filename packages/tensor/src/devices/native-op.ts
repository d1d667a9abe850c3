import * as tf from '@tensorflow/tfjs-core';
import { isRecording } from '../tape.ts';
import { TENSORFLOW, type TensorFlowBackend } from './tensorflow.ts';

/**
 * Runs one of TensorFlow's own float operations, which TensorFlow.js does not offer. Undefined on
 * the other devices, and while operations are recorded.
 */
export function nativeOp(
  name: string,
  inputs: unknown[],
  numbers: Record<string, unknown> = {},
): tf.Tensor | undefined {
  if (tf.getBackend() !== TENSORFLOW || isRecording()) return undefined;
  const backend = tf.backend() as TensorFlowBackend;
  const { TF_ATTR_TYPE, TF_ATTR_FLOAT, TF_FLOAT } = backend.binding;
  const attributes = [
    { name: 'T', type: TF_ATTR_TYPE, value: TF_FLOAT },
    ...Object.entries(numbers).map(([name, value]) => ({ name, type: TF_ATTR_FLOAT, value })),
  ];
  return backend.executeSingleOutput(name, attributes, inputs);
}
