import { useDevice } from '@driftgraph/tensor';

export interface DeviceOptions {
  /** `wasm` (the default), `native`, `cuda`, `webgpu` or `auto`. */
  device?: string;
  threads?: number;
}

export const takeDevice = ({ device, threads }: DeviceOptions): Promise<string> =>
  useDevice(device, { threads });
