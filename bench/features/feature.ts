import { join } from 'node:path';

/** One job, done in two ways. */
interface Job {
  readonly library: () => unknown;
  readonly command: (string | number)[];
}

export interface Feature {
  /** The rows of the usual input. */
  readonly usual: number;
  /** The work is done in a second process, so the command's own peak memory says nothing. */
  readonly worksInChild?: boolean;
  /** The feature has no command of its own, and is this phase of another's. */
  readonly phase?: string;
  /** Does what is not timed, such as writing the input into `folder`. */
  readonly prepare: (folder: string, rows: number) => Job | Promise<Job>;
}

export type Features = Record<string, Feature>;

/** The networks' default epochs depend on the input, which would hide how their time grows. */
export const EPOCHS = 2;

export const into = (folder: string): string[] => ['--out', join(folder, 'run')];
