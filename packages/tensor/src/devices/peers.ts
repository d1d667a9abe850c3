import Module from 'node:module';
import * as tf from '@tensorflow/tfjs-core';

/**
 * Unlike `import`, this also looks in NODE_PATH, so the peers can be installed outside a project.
 * A CommonJS bundle has no `import.meta.url`.
 */
export const require: NodeJS.Require = Module.createRequire(import.meta.url ?? __filename);

export function isInstalled(name: string): boolean {
  try {
    return Boolean(require.resolve(name));
  } catch {
    return false;
  }
}

/** Takes TensorFlow.js's scripts out of the module cache. A native binding can load only once. */
function uncacheTensorFlow(): NodeJS.Dict<NodeJS.Module> {
  const cached = Object.entries(require.cache).filter(([path]) => /@tensorflow.*\.js$/.test(path));
  for (const [path] of cached) delete require.cache[path];
  return Object.fromEntries(cached);
}

/**
 * Loads a device's package into our engine, and not the host program's. It gets fresh modules, which
 * look for the engine on `window` before the global object.
 */
export function loadBackend(name: string): void {
  const hostModules = uncacheTensorFlow();
  const hostWindow = Object.getOwnPropertyDescriptor(globalThis, 'window');
  const wasQuiet = tf.env().getBool('PROD');
  // Another copy of TensorFlow.js warns once for each kernel.
  tf.env().set('PROD', true);
  Object.defineProperty(globalThis, 'window', { value: tf.env().global, configurable: true });
  try {
    require(name);
  } finally {
    Reflect.deleteProperty(globalThis, 'window');
    if (hostWindow) Object.defineProperty(globalThis, 'window', hostWindow);
    tf.env().set('PROD', wasQuiet);
    uncacheTensorFlow();
    Object.assign(require.cache, hostModules);
  }
}
