import { sharedArray } from '@driftgraph/core';
import { type ChunkWork, defineTask, Job } from './job.ts';
import { type Portable, revive } from './portable.ts';

// Each thread has a stretch of the chunks, on a cache line of its own.
const NEXT = 0;
const END = 1;
const CELLS_PER_THREAD = 16;

/** The first of the chunks that thread `thread` of `threads` does if none falls behind. */
export function firstChunkOf(thread: number, threads: number, chunks: number): number {
  return Math.ceil((thread * chunks) / threads);
}

interface StickyState {
  readonly task: Portable<ChunkWork>;
  readonly stretches: Int32Array;
}

/** The job calls this once for each chunk, so some stretch always has one left. */
const ownChunksFirst = defineTask(import.meta.url, 'sticky', (state: StickyState, thread) => {
  const { stretches } = state;
  const work = revive(state.task, thread);
  return (_, values) => {
    for (let at = thread * CELLS_PER_THREAD; ; at = (at + CELLS_PER_THREAD) % stretches.length) {
      const chunk = Atomics.add(stretches, at + NEXT, 1);
      if (chunk < stretches[at + END]) return work(chunk, values);
    }
  };
});

/**
 * A `Job` in which each thread does its own stretch of the chunks before it helps the others. What
 * one run wrote is then mostly in the cache of the core that needs it in the next.
 */
export class StickyJob implements Disposable {
  readonly #job: Job;
  readonly #stretches: Int32Array;

  constructor(task: Portable<ChunkWork>, threads: number) {
    this.#stretches = sharedArray(Int32Array, threads * CELLS_PER_THREAD);
    this.#job = new Job(ownChunksFirst({ task, stretches: this.#stretches }), threads);
  }

  run(chunks: number, ...values: number[]): void {
    const { threads } = this.#job;
    const working = Math.min(threads, chunks);
    for (let thread = 0; thread < threads; thread++) {
      const at = thread * CELLS_PER_THREAD;
      this.#stretches[at + NEXT] = firstChunkOf(thread, working, chunks);
      this.#stretches[at + END] = Math.min(firstChunkOf(thread + 1, working, chunks), chunks);
    }
    this.#job.runOn(threads, chunks, values);
  }

  [Symbol.dispose](): void {
    this.#job[Symbol.dispose]();
  }
}
