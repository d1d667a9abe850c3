import { totalmem } from 'node:os';
import { formatCount, InputError } from '@driftgraph/core';

/** In characters, for one line or one quoted value. */
export const LONGEST_LINE: number = 2 ** 22;

/** In characters, for JSON that must be parsed as a whole. */
export const LONGEST_DOCUMENT: number = 2 ** 28;

export const MOST_COLUMNS: number = 2 ** 16;

/** Of numbers in a table of features. */
export const MOST_VALUES: number = 2 ** 30;

const STATED_ROWS = 200_000_000;
/** An event's columns as read and as sorted, and its place in the order. */
const BYTES_PER_ROW = 40;
const MEMORY = Math.min(totalmem(), process.constrainedMemory() || Infinity);

/** Of events or facts in one input. */
export const MOST_ROWS: number = Math.min(STATED_ROWS, Math.floor(MEMORY / BYTES_PER_ROW));

export function checkRowCount(name: string, rows: number): void {
  if (rows <= MOST_ROWS) return;
  const limit =
    MOST_ROWS < STATED_ROWS
      ? `all that fit in ${(MEMORY / 2 ** 30).toFixed(1)} GB of memory`
      : 'the limit';
  throw new InputError(
    `${name} has over ${formatCount(MOST_ROWS)} rows, ${limit}. Use a part of it.`,
  );
}

/** Rethrows a failure to get memory as a refusal. */
export function refuseIfTooLarge(cause: unknown): never {
  if (!(cause instanceof RangeError && /allocation failed/i.test(cause.message))) throw cause;
  throw new InputError('The input does not fit in the memory at hand. Use a part of it.', {
    cause,
  });
}
