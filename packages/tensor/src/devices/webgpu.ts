import { pathToFileURL } from 'node:url';
import * as tf from '@tensorflow/tfjs-core';
import { loadBackend, require } from './peers.ts';
import { TENSORFLOW } from './tensorflow.ts';

interface WebGpuBackend extends tf.KernelBackend {
  readonly device: GPUDevice;
  readonly bufferManager: {
    readonly freeBuffers: Map<string, GPUBuffer[]>;
    readonly numBytesUsed: number;
    numBytesAllocated: number;
  };
  readonly tensorMap: tf.DataStorage<{ values?: unknown; dtype: tf.DataType }>;
}

const MOST_IDLE_BYTES = 2 ** 29;
const MILLISECONDS_BETWEEN_POLLS = 0.05;
const neverChanges = new Int32Array(new SharedArrayBuffer(4));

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

/** The backend's own `dataSync` draws on a canvas, which Node lacks. DECRL clusters within a step. */
function patchReadSync(backend: WebGpuBackend, poll: () => void): void {
  const { device, tensorMap } = backend;
  const stock = backend.readSync.bind(backend);
  backend.readSync = (dataId) => {
    const { values, dtype } = tensorMap.get(dataId);
    if (values || dtype === 'complex64') return stock(dataId);
    const { tensorRef, buffer } = backend.readToGPU(dataId) as Required<tf.GPUData>;
    const usage = GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ;
    const staging = device.createBuffer({ size: buffer.size, usage });
    const commands = device.createCommandEncoder();
    commands.copyBufferToBuffer(buffer, 0, staging, 0, buffer.size);
    device.queue.submit([commands.finish()]);
    // A failure leaves the buffer unmapped, and reading it then throws.
    staging.mapAsync(GPUMapMode.READ).catch(() => {});
    for (poll(); staging.mapState === 'pending'; poll()) {
      Atomics.wait(neverChanges, 0, 0, MILLISECONDS_BETWEEN_POLLS);
    }
    const bytes = staging.getMappedRange().slice(0);
    staging.destroy();
    tensorRef.dispose();
    return tf.util.convertBackendValuesAndArrayBuffer(bytes, dtype);
  };
}

/** The backend's own binds all of the terms at once, and WebGPU allows only eight buffers. */
function patchAddN(): void {
  tf.unregisterKernel('AddN', 'webgpu');
  tf.registerKernel({
    kernelName: 'AddN',
    backendName: 'webgpu',
    kernelFunc: ({ inputs }) => {
      const [first, ...rest] = Object.values(inputs) as tf.Tensor[];
      return rest.reduce((sum, term) => tf.add(sum, term), tf.clone(first));
    },
  });
}

/** The backend keeps a buffer of every size that it has used, and sizes here seldom repeat. */
function freeIdleBuffers({ bufferManager: pool }: WebGpuBackend): void {
  if (pool.numBytesAllocated - pool.numBytesUsed < MOST_IDLE_BYTES) return;
  for (const buffers of pool.freeBuffers.values()) {
    for (const buffer of buffers.splice(0)) buffer.destroy();
  }
  pool.numBytesAllocated = pool.numBytesUsed;
}

/** WebGPU skips the work that it rejects, so later values would be wrong without a word. */
function checkAtEachRead(backend: WebGpuBackend): void {
  let failure: Error | undefined;
  backend.device.onuncapturederror = ({ error }) => {
    failure ??= new Error(`WebGPU failed, so use another device: ${error.message}`);
  };
  const checked = <T>(values: T) => {
    if (failure) throw failure;
    freeIdleBuffers(backend);
    return values;
  };
  const [read, readSync] = [backend.read.bind(backend), backend.readSync.bind(backend)];
  backend.read = (dataId) => read(dataId).then(checked);
  backend.readSync = (dataId) => checked(readSync(dataId));
}

/** Starts the backend on Dawn. */
export async function loadWebGpu(): Promise<void> {
  // TensorFlow and Mesa each bring an LLVM, and the two together crash.
  if (tf.findBackendFactory(TENSORFLOW)) throw new Error('this process has loaded TensorFlow');
  if (!globalThis.navigator?.gpu) {
    const { create, globals } = await import(pathToFileURL(require.resolve('webgpu')).href);
    Object.assign(globalThis, globals);
    globalThis.navigator ??= {} as Navigator;
    Object.assign(navigator, { gpu: create([]) });
  }
  started ??= start();
  await started;
}

async function start(): Promise<void> {
  if (!(await navigator.gpu.requestAdapter())) throw new Error('no WebGPU adapter was found');
  loadBackend('@tensorflow/tfjs-backend-webgpu');
  if (!(await tf.setBackend('webgpu'))) throw new Error('its backend did not start');
  const backend = tf.backend() as WebGpuBackend;
  patchReadSync(backend, await catchPoll(backend.device));
  patchAddN();
  checkAtEachRead(backend);
}
