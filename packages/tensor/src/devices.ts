import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { checkChoice, InputError } from '@driftgraph/core';
import { resolveThreads } from '@driftgraph/kernels';
import * as tf from '@tensorflow/tfjs-core';
import { registerGradients } from './gradients.ts';
import { WASM, wasm } from './wasm/backend.ts';

export type Device = 'wasm' | 'native' | 'cuda' | 'webgpu';

const DEVICES: readonly Device[] = ['wasm', 'native', 'cuda', 'webgpu'];
const PACKAGES = {
  native: '@tensorflow/tfjs-node',
  cuda: '@tensorflow/tfjs-node-gpu',
  webgpu: '@tensorflow/tfjs-backend-webgpu webgpu',
};

// Unlike `import`, this also looks in NODE_PATH, so the peers can be installed outside a project.
const require = createRequire(import.meta.url);

function loadBackend(name: string): void {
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

/** One binding serves both devices: it uses a GPU if it finds one. */
function loadTensorFlow(packages: string[], threads: number): boolean {
  if (!tf.findBackendFactory('tensorflow')) {
    process.env.TF_CPP_MIN_LOG_LEVEL ??= '2';
    process.env.TF_NUM_INTRAOP_THREADS ??= String(threads);
    // The binding calls these two, which Node 23 removed.
    const util = require('node:util');
    util.isArray ??= Array.isArray;
    util.isNullOrUndefined ??= (value: unknown) => value === null || value === undefined;
    loadBackend(packages.find(isInstalled) ?? packages[0]);
  }
  return Reflect.get(tf.findBackend('tensorflow'), 'isUsingGpuDevice');
}

function isInstalled(name: string): boolean {
  try {
    return Boolean(require.resolve(name));
  } catch {
    return false;
  }
}

async function loadWebGpu(hardwareOnly: boolean): Promise<void> {
  if (!globalThis.navigator || !('gpu' in navigator)) {
    const { create, globals } = await import(pathToFileURL(require.resolve('webgpu')).href);
    Object.assign(globalThis, globals);
    globalThis.navigator ??= {} as Navigator;
    Object.assign(navigator, { gpu: create([]) });
  }
  const adapter = await navigator.gpu.requestAdapter();
  if (!adapter) throw new Error('no WebGPU adapter was found');
  const software =
    adapter.isFallbackAdapter ?? Reflect.get(Reflect.get(adapter, 'info'), 'isFallbackAdapter');
  if (hardwareOnly && software) throw new Error('its adapter is not a GPU');
  loadBackend('@tensorflow/tfjs-backend-webgpu');
}

async function take(device: Device, threads: number, chosenByUser: boolean): Promise<Device> {
  let [taken, backend] = [device, WASM];
  if (device === 'webgpu') {
    await loadWebGpu(!chosenByUser);
    backend = 'webgpu';
  } else if (device !== 'wasm') {
    const packages = device === 'cuda' ? [PACKAGES.cuda] : [PACKAGES.native, PACKAGES.cuda];
    taken = loadTensorFlow(packages, threads) ? 'cuda' : 'native';
    if (device === 'cuda' && taken !== 'cuda') throw new Error('TensorFlow found no CUDA GPU');
    backend = 'tensorflow';
  }
  if (!(await tf.setBackend(backend))) throw new Error('its backend did not start');
  return taken;
}

/** Makes the whole process compute on a device, and returns the one taken. Call it before making tensors. */
export async function useDevice(
  name = 'wasm',
  options: { threads?: number } = {},
): Promise<Device> {
  const choice = checkChoice('device', name, [...DEVICES, 'auto']);
  wasm.threads = resolveThreads(options.threads);
  const bestFirst: Device[] = ['cuda', 'webgpu', 'native'];
  for (const device of choice === 'auto' ? bestFirst : [choice]) {
    try {
      return await take(device, wasm.threads, choice !== 'auto');
    } catch (cause) {
      if (choice === 'auto') continue;
      await tf.setBackend(WASM);
      const [reason] = (cause as Error).message.split('\n');
      throw new InputError(
        `The ${device} device could not be loaded: ${reason}. It needs \`npm install ${PACKAGES[device as 'native']}\`; the wasm device needs nothing.`,
        { cause },
      );
    }
  }
  return take('wasm', wasm.threads, true);
}
