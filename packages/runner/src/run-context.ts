import type { RunOptions } from '@driftgraph/core';

/** How a caller watches and stops a run. Unlike its options, none of this is plain data. */
export interface RunContext extends Pick<RunOptions, 'onProgress' | 'signal'> {
  /** Receives sentences for the user, on what was chosen or left out. */
  onNote?: (note: string) => void;
}
