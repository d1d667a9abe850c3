import { checkChoice } from '@driftgraph/core';
import { resolveThreads } from '@driftgraph/kernels';
import * as tf from '@tensorflow/tfjs-core';
import { WASM, wasm } from './wasm/backend.ts';

export type Device = 'wasm' | 'native' | 'cuda' | 'webgpu';

export async function useDevice(
  name = 'wasm',
  { threads }: { threads?: number } = {},
): Promise<Device> {
  checkChoice('device', name, ['wasm', 'auto']);
  wasm.threads = resolveThreads(threads);
  await tf.setBackend(WASM);
  return 'wasm';
}
