import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { receiveMessageOnPort } from 'node:worker_threads';
import { Backlog } from './backlog.ts';
import { Board, type ChunkWork } from './board.ts';
import type { JobMessage } from './pool.ts';
import { revive } from './portable.ts';
import { type WorkerSetup, workerSetup } from './runtime.ts';

const { port, thread, ...buffers } = workerSetup as WorkerSetup;
const board = new Board(buffers.board);
const backlog = new Backlog(buffers.backlog);
const jobs = new Map<number, ChunkWork>();
const report = (error: unknown) => port.postMessage(error);

let collector: (() => void) | undefined;

/** V8 does not count shared arrays, so a worker would hold on to those of a retired job for good. */
function collectGarbage(): void {
  if (!collector) {
    setFlagsFromString('--expose-gc');
    collector = runInNewContext('globalThis.gc');
    setFlagsFromString('--no-expose-gc');
  }
  collector?.();
}

/** A task that cannot be loaded fails its first chunk, which is how the caller hears of it. */
async function load({ job, task, modules = [], holdsMuch }: JobMessage): Promise<void> {
  try {
    for (const module of modules) await import(module);
    if (task) jobs.set(job, revive(task, thread));
    else if (jobs.delete(job) && holdsMuch) collectGarbage();
  } catch (error) {
    jobs.set(job, () => {
      throw error;
    });
  }
}

/** Apart from the loop, whose variables would keep a retired job alive. */
function serve(job: number): void {
  const work = jobs.get(job);
  if (work) board.serve(job, thread, work, report);
}

async function serveForever(): Promise<never> {
  for (;;) {
    const { run, job } = board;
    if (!jobs.has(job)) {
      for (let mail = receiveMessageOnPort(port); mail; mail = receiveMessageOnPort(port)) {
        await load(mail.message);
      }
    }
    serve(job);
    if (!backlog.serveOne(thread, jobs, report)) board.awaitRunAfter(run);
  }
}

void serveForever();
