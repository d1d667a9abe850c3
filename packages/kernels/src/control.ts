import { createPacer, type RunOptions } from '@driftgraph/core';
import { resolveThreads } from './job.ts';

/** What the steps of one long computation share. */
export interface Control {
  readonly threads: number;
  /** Counts `steps` more as done, and lets the event loop turn if that is due. */
  pause(steps?: number): Promise<void>;
  finish(): Promise<void>;
}

export function createControl(options: RunOptions, phase: string, total: number): Control {
  const pace = createPacer(options);
  let done = 0;
  return {
    threads: resolveThreads(options.threads),
    pause(steps = 0) {
      done = Math.min(done + steps, total - 1);
      return pace({ phase, done, total });
    },
    finish: () => pace({ phase, done: total, total }),
  };
}
