import { checkInteger } from '@driftgraph/core';
import { usableCores } from '@driftgraph/core/internal';
import type { ChunkWork } from './board.ts';
import { bytesOutsideHeap } from './heap.ts';
import { backlog, board, send, takeErrors } from './pool.ts';
import { definePortable, modulesWithin, type Portable, revive } from './portable.ts';

export type { ChunkWork };

export const MOST_THREADS = 64;
const MOST_DEFAULT_THREADS = 8;
/** A small input is done before a worker could start, so none starts until this much work was seen. */
const MILLISECONDS_ALONE = 40;
/** Worth the few milliseconds that a worker takes to free it. */
const MUCH_MEMORY = 2 ** 26;

let millisecondsAlone = 0;
let jobCount = 0;
let cores: number | undefined;

/** The jobs with chunks in the backlog, and what those threw on this thread. */
const deferredJobs = new Map<number, ChunkWork>();
const deferredErrors: unknown[] = [];

const keepError = (error: unknown) => deferredErrors.push(error);
const serveBacklog = () => backlog.serveOne(0, deferredJobs, keepError);

/** Returns when all deferred work is done. */
export function finishDeferred(): void {
  if (deferredJobs.size === 0) return;
  while (serveBacklog());
  deferredJobs.clear();
  if (!backlog.awaitFinish()) throw [...deferredErrors.splice(0), ...takeErrors()][0];
}

/** The number of threads to use: the one asked for, or one for each core, up to 8. */
export function resolveThreads(threads?: number): number {
  cores ??= usableCores();
  const usual = Math.min(cores, MOST_DEFAULT_THREADS);
  return checkInteger('threads', threads ?? usual, 1, MOST_THREADS);
}

/** Starts the workers, and has them load a module's tasks, ahead of work that is known to be long. */
export function startThreads(module: string, threads: number): void {
  if (threads > 1) millisecondsAlone = MILLISECONDS_ALONE;
  for (let thread = 1; thread < threads; thread++) send(thread, { job: 0, modules: [module] });
}

/** `definePortable` for the work of a job. `thread` is below the job's `threads`: use it to pick scratch space. */
export const defineTask: <State>(
  module: string,
  name: string,
  build: (state: State, thread: number) => ChunkWork,
) => (state: State) => Portable<ChunkWork> = definePortable;

/**
 * A task that the calling thread and the pool's workers run together, chunk by chunk. Results are
 * the same for any number of threads if what a chunk writes depends on its number alone.
 *
 * @example using job = new Job(square({ values }), threads); job.run(values.length / 1024);
 */
export class Job implements Disposable {
  readonly threads: number;
  readonly #id = ++jobCount;
  readonly #task: Portable<ChunkWork>;
  readonly #modules: string[];
  readonly #work: ChunkWork;
  #informedThreads = 1;

  constructor(task: Portable<ChunkWork>, threads?: number) {
    this.threads = resolveThreads(threads);
    this.#task = task;
    this.#modules = [...new Set(modulesWithin(task))];
    this.#work = revive(task, 0);
  }

  /** Runs chunks 0 to `chunks` − 1 and returns when all are done. Each sees up to 24 `values`. */
  run(chunks: number, ...values: number[]): void {
    this.runOn(this.threads, chunks, values);
  }

  /** As `run`, for a job that callers with different thread counts share. */
  runOn(threads: number, chunks: number, values: readonly number[]): void {
    board.values.set(values);
    const useful = Math.min(threads, chunks);
    if (useful <= 1) {
      for (let chunk = 0; chunk < chunks; chunk++) this.#work(chunk, board.values);
      return;
    }
    const errors: unknown[] = [];
    const warm = millisecondsAlone >= MILLISECONDS_ALONE;
    if (warm) this.#inform(useful);
    board.post(this.#id, chunks, useful);
    const work = warm ? this.#work : this.#timedWork(useful);
    board.serve(this.#id, 0, work, (error) => errors.push(error));
    if (!board.awaitFinish(serveBacklog)) throw [...errors, ...takeErrors()][0];
  }

  /** As `runOn`, but the chunks may wait for an idle thread, at the latest until `finishDeferred`. */
  deferOn(threads: number, chunks: number, values: readonly number[]): void {
    const shared = threads > 1 && millisecondsAlone >= MILLISECONDS_ALONE;
    if (!shared || !backlog.add(this.#id, chunks, threads, values)) {
      this.runOn(threads, chunks, values);
      return;
    }
    deferredJobs.set(this.#id, this.#work);
    this.#inform(threads);
    board.rouse();
  }

  [Symbol.dispose](): void {
    const holdsMuch = this.#informedThreads > 1 && bytesOutsideHeap(this.#task) > MUCH_MEMORY;
    while (this.#informedThreads > 1) send(--this.#informedThreads, { job: this.#id, holdsMuch });
  }

  #timedWork(threads: number): ChunkWork {
    return (chunk, values) => {
      const began = performance.now();
      this.#work(chunk, values);
      millisecondsAlone += performance.now() - began;
      if (millisecondsAlone >= MILLISECONDS_ALONE) this.#inform(threads);
    };
  }

  #inform(threads: number): void {
    while (this.#informedThreads < threads) {
      send(this.#informedThreads++, { job: this.#id, task: this.#task, modules: this.#modules });
    }
  }
}
