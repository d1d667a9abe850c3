import { type MessagePort, workerData } from 'node:worker_threads';
import { addressSpace } from '@driftgraph/core/internal';
import binary from '../build/kernels.wasm';

export const PAGE_BYTES: number = 2 ** 16;
/** What Node sets aside for its own code and threads. */
const ADDRESSES_OF_NODE = 2 ** 31;
/** The memory's addresses are all set aside at once, so under `ulimit -v` it takes half of the rest. */
const affordablePages = Math.floor((addressSpace() - ADDRESSES_OF_NODE) / 2 / PAGE_BYTES);
/** From 256 MiB to 4 GiB. */
export const MOST_PAGES: number = Math.min(Math.max(affordablePages, 2 ** 12), 2 ** 16);

type Primitive = (...values: number[]) => void;
type PrimitiveName =
  | 'adamRows'
  | 'addClippedRows'
  | 'addRows'
  | 'clear'
  | 'dotRows'
  | 'groupDots'
  | `${string}Map`
  | 'maskedDots'
  | 'mixRows'
  | 'multiplyBlock'
  | 'multiplyRectifiedBlock'
  | 'pairedDots'
  | 'readAhead'
  | 'rejectRows'
  | 'scatterRows'
  | 'spreadRows'
  | 'squareRows'
  | 'sumRows'
  | 'unitRows';

/** What a pool worker is started with. */
export interface WorkerSetup {
  readonly module: WebAssembly.Module;
  readonly memory: WebAssembly.Memory;
  readonly board: SharedArrayBuffer;
  readonly backlog: SharedArrayBuffer;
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

const instance = new WebAssembly.Instance(module, { env: { memory } });

/** A copy, as the instance's own object is a dictionary that each call would search. */
export const wasm = { ...instance.exports } as Record<PrimitiveName, Primitive>;
