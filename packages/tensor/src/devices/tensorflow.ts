import * as tf from '@tensorflow/tfjs-core';
import { isInstalled, loadBackend, require } from './peers.ts';

/** The name under which TensorFlow.js knows the binding's own backend. */
export const TENSORFLOW = 'tensorflow';

type Constant = `TF_${'ATTR_TYPE' | 'ATTR_FLOAT' | 'ATTR_BOOL' | 'FLOAT' | 'INT32'}`;

/** TensorFlow's C library. Its tensors go by numbers. */
export interface Binding extends Record<Constant, number> {
  createTensor(shape: number[], type: number, values: Float32Array | Int32Array): number;
  deleteTensor(handle: number): void;
  executeOp(name: string, attributes: object[], inputs: number[], outputs: 1): { id: number }[];
}

export interface TensorFlowBackend extends tf.KernelBackend {
  readonly binding: Binding;
  readonly isUsingGpuDevice: boolean;
  executeSingleOutput(name: string, attributes: object[], inputs: unknown[]): tf.Tensor;
}

/** Loads the first of the bindings that is installed, and says whether it found a GPU. */
export function loadTensorFlow(packages: string[], threads: number): boolean {
  if (!tf.findBackendFactory(TENSORFLOW)) {
    process.env.TF_CPP_MIN_LOG_LEVEL ??= '2';
    process.env.TF_NUM_INTRAOP_THREADS ??= String(threads);
    // The binding calls these two, which newer Nodes remove or warn about.
    const util = require('node:util');
    util.isArray = Array.isArray;
    util.isNullOrUndefined = (value: unknown) => value === null || value === undefined;
    loadBackend(packages.find(isInstalled) ?? packages[0]);
  }
  return (tf.findBackend(TENSORFLOW) as TensorFlowBackend).isUsingGpuDevice;
}
