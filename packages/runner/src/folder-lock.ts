import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { RunContext } from './run-context.ts';

export const LOCK_NAME = '.driftgraph-lock';
/** A holder renews its lock twice in this time, so an older one is that of a killed process. */
const STALE_MILLISECONDS = 5000;
const MILLISECONDS_BETWEEN_TRIES = 100;

function ignore(): void {}

/** Does the work once no other process is at work on the folder. */
export async function withFolderLock<Result>(
  folder: string,
  { onNote, signal }: RunContext,
  work: () => Promise<Result>,
): Promise<Result> {
  // The library's exit hook would end the process at a limit on file size, unless another listens.
  if (!process.listeners('SIGXFSZ').includes(ignore)) process.on('SIGXFSZ', ignore);
  const { lock } = await import('proper-lockfile');
  // A lock that was lost costs nothing stored: a run never writes over a record that it has not read.
  const options = {
    lockfilePath: join(folder, LOCK_NAME),
    stale: STALE_MILLISECONDS,
    onCompromised: ignore,
  };
  for (let tries = 0; ; tries++) {
    const release = await lock(folder, options).catch((error) => {
      if (error.code !== 'ELOCKED') throw error;
    });
    if (release) return work().finally(() => release().catch(ignore));
    if (tries === 0) onNote?.(`Another update is at work on ${folder}. This one waits its turn.`);
    await setTimeout(MILLISECONDS_BETWEEN_TRIES, undefined, { signal });
  }
}
