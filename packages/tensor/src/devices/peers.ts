import { createRequire } from 'node:module';
import * as tf from '@tensorflow/tfjs-core';
import { registerGradients } from '../gradients.ts';

/** Unlike `import`, this also looks in NODE_PATH, so the peers can be installed outside a project. */
export const require: NodeJS.Require = createRequire(import.meta.url);

export function isInstalled(name: string): boolean {
  try {
    return Boolean(require.resolve(name));
  } catch {
    return false;
  }
}

export function loadBackend(name: string): void {
  const wasQuiet = tf.env().getBool('PROD');
  // A package with its own copy of TensorFlow.js warns once for each kernel.
  tf.env().set('PROD', true);
  try {
    require(name);
  } finally {
    tf.env().set('PROD', wasQuiet);
    registerGradients();
  }
}
