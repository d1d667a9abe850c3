import { createPacer, type RunOptions } from '@driftgraph/core';
import { perform, type Work } from '@driftgraph/core/internal';
import { resolveThreads } from './job.ts';

/** What the steps of one long computation share. */
export interface Control {
  readonly threads: number;
  /** Counts `steps` more as done, and lets the event loop turn if that is due. */
  pause(steps?: number): Promise<void>;
  /** Does the work with pauses, and counts it as `steps`. */
  perform<Result>(work: Work<Result>, steps?: number): Promise<Result>;
  finish(): Promise<void>;
}

export function createControl(options: RunOptions, phase: string, total: number): Control {
  const pace = createPacer(options);
  let done = 0;
  const pause = (steps = 0) => {
    done = Math.min(done + steps, total - 1);
    return pace({ phase, done, total });
  };
  return {
    threads: resolveThreads(options.threads),
    pause,
    async perform(work, steps = 0) {
      const result = await perform(work, () => pause());
      await pause(steps);
      return result;
    },
    finish: () => pace({ phase, done: total, total }),
  };
}
