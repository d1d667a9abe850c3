import { checkChoice, InputError } from '@driftgraph/core';
import { resolveThreads } from '@driftgraph/kernels';
import * as tf from '@tensorflow/tfjs-core';
import { WASM, wasm } from '../wasm/backend.ts';
import { loadTensorFlow } from './tensorflow.ts';
import { loadWebGpu } from './webgpu.ts';

export type Device = 'wasm' | 'native' | 'cuda' | 'webgpu';

const DEVICES: readonly Device[] = ['wasm', 'native', 'cuda', 'webgpu'];
const PACKAGES = {
  native: '@tensorflow/tfjs-node',
  cuda: '@tensorflow/tfjs-node-gpu',
  webgpu: '@tensorflow/tfjs-backend-webgpu webgpu',
};

async function take(device: Device, threads: number, chosenByUser: boolean): Promise<Device> {
  let [taken, backend] = [device, WASM];
  if (device === 'webgpu') {
    await loadWebGpu(chosenByUser);
    backend = 'webgpu';
  } else if (device !== 'wasm') {
    const packages = device === 'cuda' ? [PACKAGES.cuda] : [PACKAGES.native, PACKAGES.cuda];
    taken = loadTensorFlow(packages, threads) ? 'cuda' : 'native';
    if (device === 'cuda' && taken !== 'cuda') throw new Error('TensorFlow found no CUDA GPU');
    backend = 'tensorflow';
  }
  await tf.setBackend(backend);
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
