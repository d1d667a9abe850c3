import { once } from 'node:events';
import { statSync } from 'node:fs';
import { checkNumber, InputError } from '@driftgraph/core';
import type { Job } from 'bullmq';
import type { RunContext } from '../run-context.ts';
import { checkCell, type Measures } from './cell.ts';
import { DataFolder } from './data-folder.ts';
import { connectToRedis, QUEUE_NAME } from './redis.ts';
import { type MachineOptions, Sandbox } from './sandbox.ts';

export interface WorkerOptions extends MachineOptions {
  redis: string;
  /** The only folder that jobs may read. Default: the current one. */
  data?: string;
  /** How long a worker may be silent before its cell goes to another. Default 15. */
  lockSeconds?: number;
}

/** A cell fails once this many workers have died while running it. */
const MOST_LOST_WORKERS = 5;

/** Runs queued cells until `signal` aborts. The cell in hand then goes back to the queue. */
export async function runWorker(
  options: WorkerOptions,
  { onNote, signal }: RunContext & { signal: AbortSignal },
): Promise<{ finished: number; failed: number }> {
  const { redis, data = '.', lockSeconds = 15 } = options;
  const lockDuration = Math.round(1000 * checkNumber('lockSeconds', lockSeconds, 1, 86_400));
  if (!statSync(data, { throwIfNoEntry: false })?.isDirectory()) {
    throw new InputError(`There is no folder ${data}.`);
  }
  const folder = new DataFolder(data, { confined: true });
  const { bullmq, connection, address } = await connectToRedis(redis, null);
  using sandbox = new Sandbox(options);
  const counts = { finished: 0, failed: 0 };

  async function measure(job: Job<unknown>, token?: string): Promise<Measures> {
    const { key, located } = await folder.locate(checkCell('The job', job.data));
    if (key !== job.id) {
      throw new InputError("The worker's data, or its version of Driftgraph, is not the sweep's.");
    }
    onNote?.(`Started ${key}.`);
    const outcome = await sandbox.run(located, signal).catch(async () => {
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
