import { InputError } from '@driftgraph/core';
import { useDevice } from '@driftgraph/tensor';

export interface DeviceOptions {
  /** `wasm` (the default), `native`, `cuda` or `auto`. */
  device?: string;
  threads?: number;
}

/** Clustering and matching read tensors in the middle of a step, which WebGPU cannot do. */
export async function takeDevice({ device, threads }: DeviceOptions): Promise<string> {
  if (device === 'webgpu') {
    throw new InputError('DECRL does not run on webgpu. Use the device wasm, native or cuda.');
  }
  const taken = await useDevice(device, { threads });
  return taken === 'webgpu' ? useDevice('wasm', { threads }) : taken;
}
