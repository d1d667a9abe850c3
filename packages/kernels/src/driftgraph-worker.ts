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

/** A task that cannot be loaded fails its first chunk, which is how the caller hears of it. */
async function load({ job, task, modules = [] }: JobMessage): Promise<void> {
  if (!task) {
    jobs.delete(job);
    return;
  }
  try {
    for (const module of modules) await import(module);
    jobs.set(job, revive(task, thread));
  } catch (error) {
    jobs.set(job, () => {
      throw error;
    });
  }
}

async function serveForever(): Promise<never> {
  for (;;) {
    const { run, job } = board;
    if (!jobs.has(job)) {
      for (let mail = receiveMessageOnPort(port); mail; mail = receiveMessageOnPort(port)) {
        await load(mail.message);
      }
    }
    const work = jobs.get(job);
    if (work) board.serve(job, thread, work, report);
    if (!backlog.serveOne(thread, jobs, report)) board.awaitRunAfter(run);
  }
}

void serveForever();
