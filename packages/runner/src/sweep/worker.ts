import { once } from 'node:events';
import { statSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { checkNumber, checkOptions, InputError, type OptionNames } from '@driftgraph/core';
import type { Job } from 'bullmq';
import type { RunContext } from '../run-context.ts';
import { type Cell, checkCell, type Measures, VERSION } from './cell.ts';
import { DataFolder, MissingFile } from './data-folder.ts';
import { connectToRedis, QUEUE_NAME, SECONDS_KEPT } from './redis.ts';
import { type MachineOptions, Sandbox } from './sandbox.ts';

export interface WorkerOptions extends MachineOptions {
  redis: string;
  /** The only folder that jobs may read. Default: the current one. */
  data?: string;
  /** How long a worker may be silent before its cell goes to another. Default 15. */
  lockSeconds?: number;
}

const WORKER_OPTIONS: OptionNames<WorkerOptions> = {
  redis: true,
  data: true,
  lockSeconds: true,
  threads: true,
  device: true,
};

/** After it hands a cell back, a worker stands aside this long for others to take it. */
const MILLISECONDS_ASIDE = 500;

/** A cell fails once this many workers have died while running it. */
const MOST_LOST_WORKERS = 5;

/** The job's cell, or why this worker cannot run it though another may. A bad job throws. */
async function cellFor(job: Job<unknown>, folder: DataFolder): Promise<Cell | string> {
  const [, version = VERSION] = job.name.split('@');
  if (version !== VERSION) return `The worker has version ${VERSION}, and the sweep ${version}.`;
  try {
    const { key, located } = await folder.locate(checkCell('The job', job.data));
    return key === job.id ? located : "The worker's data or version is not the sweep's.";
  } catch (error) {
    if (error instanceof MissingFile) return error.message;
    throw error;
  }
}

/** Runs queued cells until `signal` aborts. The cell in hand then goes back to the queue. */
export async function runWorker(
  options: WorkerOptions,
  { onNote, signal }: RunContext & { signal: AbortSignal },
): Promise<{ finished: number; failed: number }> {
  checkOptions('runWorker', options, WORKER_OPTIONS);
  const { redis, data = '.', lockSeconds = 15 } = options;
  const lockDuration = Math.round(1000 * checkNumber('lockSeconds', lockSeconds, 1, 86_400));
  if (!statSync(data, { throwIfNoEntry: false })?.isDirectory()) {
    throw new InputError(`There is no folder ${data}.`);
  }
  const folder = new DataFolder(data, { confined: true });
  using sandbox = new Sandbox(options);
  const { bullmq, connection, address } = await connectToRedis(redis, null);
  const counts = { finished: 0, failed: 0 };

  const reasons = new Set<string>();

  /** To the back of the queue, so that it holds up no cell that this worker can run. */
  async function handBack(job: Job<unknown>, reason: string, token?: string): Promise<never> {
    if (Date.now() - job.timestamp > 1000 * SECONDS_KEPT) throw new InputError(reason);
    if (!reasons.has(reason)) onNote?.(`Handing cells back. ${reason}`);
    reasons.add(reason);
    await job.updateProgress(reason);
    await job.moveToDelayed(Date.now(), token);
    await setTimeout(MILLISECONDS_ASIDE);
    throw new bullmq.DelayedError();
  }

  async function measure(job: Job<unknown>, token?: string): Promise<Measures> {
    const cell = await cellFor(job, folder);
    if (typeof cell === 'string') return handBack(job, cell, token);
    onNote?.(`Started ${job.id}.`);
    const outcome = await sandbox.run(cell, signal).catch(async () => {
      await job.moveToWait(token);
      throw new bullmq.WaitingError();
    });
    if (!outcome.measures) throw new Error(outcome.error);
    return outcome.measures;
  }

  const worker = new bullmq.Worker(QUEUE_NAME, measure, {
    connection,
    lockDuration,
    stalledInterval: Math.round(lockDuration / 2),
    maxStalledCount: MOST_LOST_WORKERS - 1,
  });
  let lastFault = '';
  worker
    .on('completed', ({ id }) => {
      counts.finished++;
      onNote?.(`Finished ${id}.`);
    })
    .on('failed', (job, { message }) => {
      counts.failed++;
      onNote?.(`Failed ${job?.id}: ${message}`);
    })
    .on('error', ({ message }) => {
      if (message !== lastFault) onNote?.(`Redis at ${address}: ${message}`);
      lastFault = message;
    });
  onNote?.(`Waiting for cells from Redis at ${address}. Ctrl-C stops.`);
  if (!signal.aborted) await once(signal, 'abort');
  // Without a connection the cell cannot be handed back, so its lock is left to run out.
  await worker.close(connection.status !== 'ready');
  connection.disconnect();
  return counts;
}
