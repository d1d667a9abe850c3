import { setImmediate } from 'node:timers/promises';

/** How far one phase of a run has come. */
export interface Progress {
  /** For people, such as `node2vec` or `training`. */
  readonly phase: string;
  readonly done: number;
  readonly total: number;
  readonly epoch?: number;
  readonly loss?: number;
}

/** What every long computation accepts. */
export interface RunOptions {
  /** The same seed gives the same bytes, for any number of threads. Default 0. */
  seed?: number;
  /** Default: one for each core, up to 8. */
  threads?: number;
  onProgress?: (progress: Progress) => void;
  signal?: AbortSignal;
}

const MILLISECONDS_BETWEEN_PAUSES = 25;

/**
 * Returns a function to await between the steps of a long loop. At intervals, and on the last
 * step, it reports progress, lets the event loop turn, and throws if the run was aborted.
 */
export function createPacer({
  onProgress,
  signal,
}: RunOptions): (progress: Progress) => Promise<void> {
  signal?.throwIfAborted();
  let lastPause = performance.now();
  return async (progress) => {
    const due = performance.now() - lastPause >= MILLISECONDS_BETWEEN_PAUSES;
    if (due || progress.done === progress.total) {
      onProgress?.(progress);
      await setImmediate();
      lastPause = performance.now();
    }
    signal?.throwIfAborted();
  };
}
