import { checkChoice, InputError } from '@driftgraph/core';
import { resolveThreads } from '@driftgraph/kernels';
import * as tf from '@tensorflow/tfjs-core';
import { registerGradients } from '../gradients.ts';
import { NATIVE, registerNative } from './native.ts';
import { loadTensorFlow, TENSORFLOW } from './tensorflow.ts';
import { WASM, wasm } from './wasm.ts';
import { loadWebGpu } from './webgpu.ts';

export type Device = 'wasm' | 'native' | 'cuda' | 'webgpu';

export interface DeviceOptions {
  /** `wasm` (the default), `native`, `cuda`, `webgpu` or `auto`. */
  device?: string;
  threads?: number;
}

const DEVICES: readonly Device[] = ['wasm', 'native', 'cuda', 'webgpu'];
const PACKAGES = {
  native: '@tensorflow/tfjs-node',
  cuda: '@tensorflow/tfjs-node-gpu',
  webgpu: '@tensorflow/tfjs-backend-webgpu webgpu',
};
const BACKENDS = { wasm: WASM, native: NATIVE, cuda: TENSORFLOW, webgpu: 'webgpu' };

/** The device that `useDevice` last took. */
export function currentDevice(): Device {
  return DEVICES.find((device) => BACKENDS[device] === tf.getBackend()) ?? 'wasm';
}

async function take(device: Device, threads: number): Promise<Device> {
  let taken = device;
  if (device === 'webgpu') {
    await loadWebGpu();
  } else if (device !== 'wasm') {
    const packages = device === 'cuda' ? [PACKAGES.cuda] : [PACKAGES.native, PACKAGES.cuda];
    taken = loadTensorFlow(packages, threads) ? 'cuda' : 'native';
    if (device === 'cuda' && taken !== 'cuda') throw new Error('TensorFlow found no CUDA GPU');
    if (taken === 'native') registerNative(threads);
  }
  // A device's package brings the stock gradients back.
  registerGradients();
  await tf.setBackend(BACKENDS[taken]);
  return taken;
}

/**
 * Makes all of Driftgraph's models compute on a device, and returns the one taken. Call it before making
 * tensors. `heavy` tells `auto` that large matrix products will take most of the time.
 */
export async function useDevice(
  name = 'wasm',
  options: { threads?: number; heavy?: boolean } = {},
): Promise<Device> {
  const choice = checkChoice('device', name, [...DEVICES, 'auto']);
  wasm.threads = resolveThreads(options.threads);
  // `native` is no faster than `wasm` for lighter work, and `webgpu` is slower for these small steps.
  const bestFirst: Device[] = options.heavy ? ['cuda', 'native'] : ['cuda'];
  for (const device of choice === 'auto' ? bestFirst : [choice]) {
    try {
      return await take(device, wasm.threads);
    } catch (cause) {
      if (choice === 'auto') continue;
      await take('wasm', wasm.threads);
      const [reason] = (cause as Error).message.split('\n');
      throw new InputError(
        `The ${device} device could not be loaded: ${reason}. It needs \`npm install ${PACKAGES[device as 'native']}\`; the wasm device needs nothing.`,
        { cause },
      );
    }
  }
  return take('wasm', wasm.threads);
}
