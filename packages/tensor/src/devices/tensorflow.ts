import * as tf from '@tensorflow/tfjs-core';
import { isInstalled, loadBackend, require } from './peers.ts';

/** Loads the first of the bindings that is installed, and says whether it found a GPU. */
export function loadTensorFlow(packages: string[], threads: number): boolean {
  if (!tf.findBackendFactory('tensorflow')) {
    process.env.TF_CPP_MIN_LOG_LEVEL ??= '2';
    process.env.TF_NUM_INTRAOP_THREADS ??= String(threads);
    // The binding calls these two, which newer Nodes remove or warn about.
    const util = require('node:util');
    util.isArray = Array.isArray;
    util.isNullOrUndefined = (value: unknown) => value === null || value === undefined;
    loadBackend(packages.find(isInstalled) ?? packages[0]);
  }
  return Reflect.get(tf.findBackend('tensorflow'), 'isUsingGpuDevice');
}
