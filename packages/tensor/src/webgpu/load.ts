import { pathToFileURL } from 'node:url';
import * as tf from '@tensorflow/tfjs-core';
import { registerArrayBackend } from '../arrays/register.ts';
import { require } from '../devices/peers.ts';
import { TENSORFLOW } from '../devices/tensorflow.ts';
import { WebGpuBackend } from './backend.ts';
import { Queue } from './queue.ts';

/** The name under which TensorFlow.js knows this backend. */
export const WEBGPU = 'driftgraph-webgpu';

/** Dawn stops when this is collected. */
let gpu: GPU | undefined;
let found: Promise<GPUAdapter | null> | undefined;
let started: Promise<void> | undefined;

/** Dawn hears from the GPU in a callback that it hands to `setImmediate`. This catches that callback. */
async function catchPoll({ queue }: GPUDevice): Promise<() => void> {
  const original = setImmediate;
  // It asks for no new call while one is due.
  await new Promise((resolve) => original(resolve));
  let poll: (() => void) | undefined;
  const spy = (callback: () => void) => {
    poll = callback;
    return original(callback);
  };
  Object.assign(globalThis, { setImmediate: spy });
  const done = queue.onSubmittedWorkDone();
  Object.assign(globalThis, { setImmediate: original });
  await done;
  if (!poll) throw new Error('this version of the webgpu package cannot be polled');
  return poll;
}

async function findAdapter(): Promise<GPUAdapter | null> {
  const { create, globals } = await import(pathToFileURL(require.resolve('webgpu')).href);
  Object.assign(globalThis, globals);
  gpu = create([]) as GPU;
  return gpu.requestAdapter({ powerPreference: 'high-performance' });
}

async function start(adapter: GPUAdapter): Promise<void> {
  const { maxBufferSize, maxStorageBufferBindingSize } = adapter.limits;
  const requiredLimits = { maxBufferSize, maxStorageBufferBindingSize };
  const device = await adapter.requestDevice({ requiredLimits });
  registerArrayBackend(WEBGPU, new WebGpuBackend(new Queue(device, await catchPoll(device))));
}

/** Registers the backend, on Dawn. A software driver will do only if `anyAdapter` is set. */
export async function loadWebGpu(anyAdapter: boolean): Promise<void> {
  // TensorFlow and Mesa each bring an LLVM, and the two together crash.
  if (tf.findBackendFactory(TENSORFLOW)) throw new Error('this process has loaded TensorFlow');
  found ??= findAdapter();
  const adapter = await found;
  if (!adapter) throw new Error('no WebGPU adapter was found');
  if (!anyAdapter && Reflect.get(adapter, 'info').isFallbackAdapter) {
    throw new Error('a software driver is slower than wasm');
  }
  started ??= start(adapter);
  await started;
}
