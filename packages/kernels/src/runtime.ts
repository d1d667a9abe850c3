import { readFileSync } from 'node:fs';
import { type MessagePort, workerData } from 'node:worker_threads';

export const PAGE_BYTES: number = 2 ** 16;
export const MOST_PAGES: number = 2 ** 16;

type Primitive = (...values: number[]) => void;
type PrimitiveName =
  | 'adamRows'
  | 'addRows'
  | 'clear'
  | 'dotRows'
  | `${string}Map`
  | 'mixRows'
  | 'multiplyBlock'
  | 'pairedDots'
  | 'readAhead'
  | 'scatterRows'
  | 'sumRows';

/** What a pool worker is started with. */
export interface WorkerSetup {
  readonly module: WebAssembly.Module;
  readonly memory: WebAssembly.Memory;
  readonly board: SharedArrayBuffer;
  readonly port: MessagePort;
  readonly thread: number;
}

/** Undefined outside the pool, which includes a caller's own worker threads. */
export const workerSetup: WorkerSetup | undefined = workerData?.driftgraphKernels;

export const module: WebAssembly.Module =
  workerSetup?.module ??
  new WebAssembly.Module(readFileSync(new URL('./kernels.wasm', import.meta.url)));

export const memory: WebAssembly.Memory =
  workerSetup?.memory ?? new WebAssembly.Memory({ initial: 1, maximum: MOST_PAGES, shared: true });

export const wasm = new WebAssembly.Instance(module, { env: { memory } }).exports as Record<
  PrimitiveName,
  Primitive
>;
