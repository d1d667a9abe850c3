import { createPacer } from './progress.ts';

/** A long computation that yields wherever it may be paused. */
export type Pausable<Result = void> = Generator<undefined, Result, unknown>;

/** Some milliseconds of work, even if each item misses the cache. */
const ITEMS_BETWEEN_PAUSES = 2 ** 16;

/** Calls `visit` for stretches that cover 0 to `count` − 1. Loops are slow within a generator itself. */
export function* inStretches(count: number, visit: (from: number, to: number) => void): Pausable {
  for (let from = 0; from < count; from += ITEMS_BETWEEN_PAUSES) {
    visit(from, Math.min(from + ITEMS_BETWEEN_PAUSES, count));
    yield;
  }
}

export function withoutPauses<Result>(work: Pausable<Result>): Result {
  let step = work.next();
  while (!step.done) step = work.next();
  return step.value;
}

/** Lets the event loop turn on the way, and throws if the signal aborts. */
export async function withPauses<Result>(
  work: Pausable<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  const pace = createPacer({ signal });
  let step = work.next();
  for (; !step.done; step = work.next()) await pace({ phase: '', done: 0, total: 1 });
  return step.value;
}
