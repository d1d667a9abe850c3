import { type MessagePort, workerData } from 'node:worker_threads';
import { addressSpace } from '@driftgraph/core/internal';
import binary from '../build/kernels.wasm';

export const PAGE_BYTES: number = 2 ** 16;
/** 4 GiB. All of it is set aside at once, so under `ulimit -v` most addresses are left to Node. */
export const MOST_PAGES: number = Math.min(
  2 ** 16,
  Math.floor((0.4 * addressSpace()) / PAGE_BYTES),
);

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
  workerSetup?.module ?? new WebAssembly.Module(Buffer.from(binary, 'base64'));

function createMemory(): WebAssembly.Memory {
  try {
    return new WebAssembly.Memory({ initial: 1, maximum: MOST_PAGES, shared: true });
  } catch (cause) {
    throw new Error(
      'There is too little address space for WebAssembly. Raise `ulimit -v`, or start Node with --disable-wasm-trap-handler.',
      { cause },
    );
  }
}

export const memory: WebAssembly.Memory = workerSetup?.memory ?? createMemory();

export const wasm = new WebAssembly.Instance(module, { env: { memory } }).exports as Record<
  PrimitiveName,
  Primitive
>;
