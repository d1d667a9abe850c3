import { existsSync } from 'node:fs';
import {
  MessageChannel,
  type MessagePort,
  receiveMessageOnPort,
  Worker,
} from 'node:worker_threads';
import { addressSpace } from '@driftgraph/core/internal';
import { Backlog } from './backlog.ts';
import { Board, type ChunkWork } from './board.ts';
import type { Portable } from './portable.ts';
import { memory, module, type WorkerSetup } from './runtime.ts';

/** Introduces a job to a worker or, without a task, retires it. */
export interface JobMessage {
  readonly job: number;
  readonly task?: Portable<ChunkWork>;
  readonly modules?: readonly string[];
  /** True if the job that is retired has large arrays outside the kernels' memory. */
  readonly holdsMuch?: boolean;
}

export const board: Board = new Board();
export const backlog: Backlog = new Backlog();

/** The port of thread `t` is at `t - 1`. */
const ports: MessagePort[] = [];

/** Each worker sets aside addresses for its code and its heap. */
const ADDRESSES_PER_WORKER = 2 ** 30;

function findWorkerScript(): URL | undefined {
  const script = URL.parse('./driftgraph-worker.js', import.meta.url);
  return script?.protocol === 'file:' && existsSync(script) ? script : undefined;
}

const script = findWorkerScript();

/** A bundle has none: to load a task, a worker would have to run the user's whole program. */
const mostWorkers = script ? addressSpace() / ADDRESSES_PER_WORKER - 2 : 0;

function startWorker(thread: number): MessagePort {
  const { port1, port2 } = new MessageChannel();
  const setup: WorkerSetup = {
    module,
    memory,
    board: board.buffer,
    backlog: backlog.buffer,
    port: port2,
    thread,
  };
  const warn = ({ message }: Error) =>
    process.emitWarning(`Driftgraph goes on with fewer threads, as one failed: ${message}`);
  try {
    new Worker(script as URL, {
      workerData: { driftgraphKernels: setup },
      transferList: [port2],
      // Flags such as --eval describe the caller's entry point, and would break the worker's.
      execArgv: [],
      resourceLimits: { maxYoungGenerationSizeMb: 4, codeRangeSizeMb: 32 },
    })
      .on('error', warn)
      .unref();
  } catch (error) {
    warn(error as Error);
  }
  return port1;
}

/**
 * Sends to a thread, starting it if need be. Nobody waits for it: it joins a run when it is ready,
 * and if it never is, the others do its chunks.
 */
export function send(thread: number, message: JobMessage): void {
  if (thread > mostWorkers) return;
  while (ports.length < thread) ports.push(startWorker(ports.length + 1));
  ports[thread - 1].postMessage(message);
}

/** Empties the workers' reports, and returns the errors in them. */
export function takeErrors(): unknown[] {
  const errors = [];
  for (const port of ports) {
    for (let report = receiveMessageOnPort(port); report; report = receiveMessageOnPort(port)) {
      errors.push(report.message);
    }
  }
  return errors;
}
