import { setTimeout } from 'node:timers/promises';
import type { RunContext } from '../run-context.ts';
import { type Cell, checkMeasures, VERSION } from './cell.ts';
import { connectToRedis, QUEUE_NAME, SECONDS_KEPT } from './redis.ts';
import type { Outcome } from './sandbox.ts';

const MILLISECONDS_BETWEEN_LOOKS = 200;
const RECONNECTIONS = 20;
const KEPT = { age: SECONDS_KEPT };

/**
 * Hands the cells to workers, and yields each one's outcome once, as it ends. A job's id is its
 * cell's key, so a cell that is already queued or done is not queued again.
 */
export async function* runOnQueue(
  cells: ReadonlyMap<string, Cell>,
  { redis, force }: { redis: string; force?: boolean },
  { onNote, signal }: RunContext,
): AsyncGenerator<[key: string, outcome: Outcome]> {
  const { bullmq, connection, address } = await connectToRedis(redis, RECONNECTIONS);
  const queue = new bullmq.Queue<Cell>(QUEUE_NAME, { connection });
  // A lost connection also fails the command that is waiting, and is reported from there.
  queue.on('error', () => {});
  const add = (jobId: string, cell: Cell) =>
    queue.add(`${cell.command}@${VERSION}`, cell, {
      jobId,
      removeOnComplete: KEPT,
      removeOnFail: KEPT,
    });
  try {
    for (const [key, cell] of cells) {
      const state = await queue.getJobState(key);
      if (state === 'failed' || (force && state === 'completed')) await queue.remove(key);
      await add(key, cell);
    }
    if ((await queue.getWorkersCount().catch(() => undefined)) === 0) {
      onNote?.(
        `No worker is on ${address} yet. Start any number with: driftgraph worker --redis URL`,
      );
    }
    const open = new Map(cells);
    const reasons = new Set<unknown>();
    while (open.size > 0) {
      for (const { id = '', progress: reason } of await queue.getDelayed()) {
        if (!open.has(id) || typeof reason !== 'string' || reasons.has(reason)) continue;
        reasons.add(reason);
        onNote?.(`A worker handed a cell back, which now waits for another. ${reason}`);
      }
      const queued = new Set(await queue.getRanges(['waiting', 'active', 'delayed']));
      for (const [key, cell] of open) {
        if (queued.has(key)) continue;
        const job = await queue.getJob(key);
        // Redis may have started again with nothing saved.
        if (!job) await add(key, cell);
        if (!job?.finishedOn) continue;
        open.delete(key);
        const { returnvalue, failedReason } = job;
        yield [
          key,
          returnvalue ? { measures: checkMeasures(returnvalue) } : { error: failedReason },
        ];
      }
      if (open.size > 0) await setTimeout(MILLISECONDS_BETWEEN_LOOKS);
      signal?.throwIfAborted();
    }
  } catch (error) {
    if (connection.status === 'ready') throw error;
    throw new Error(
      `The connection to Redis at ${address} was lost. Run the sweep again to go on.`,
    );
  } finally {
    await queue.close();
    connection.disconnect();
  }
}
