import type { Matrix } from './matrix.ts';
import { createPacer, type RunOptions } from './progress.ts';

/**
 * A long computation. It yields wherever it may be paused: the number of items that it has just
 * visited, if it counts them, or a promise that it must wait for.
 */
export type Work<Result = void> = Generator<undefined | number | Promise<unknown>, Result, unknown>;

/** Counts so many more items as visited, and lets the event loop turn if that is due. */
export type Pause = (items: number) => Promise<void>;

/** Some milliseconds of work, even if every item misses the cache. */
export const ITEMS_PER_SPAN: number = 2 ** 18;
/** Fewer take less time than asking whether to pause. */
const FEWEST_FOR_A_PAUSE = 2 ** 12;
const VALUES_PER_PAGE = 512;
const PROGRESS_STEPS = 1000;

/** Visits 0 to `count` − 1 a span at a time. Each stands for `cost` items. Loops are slow within a generator itself. */
export function* inSpans(
  count: number,
  visit: (first: number, end: number) => void,
  cost = 1,
): Work {
  const length = Math.ceil(ITEMS_PER_SPAN / cost);
  for (let first = 0; first < count; first += length) {
    const end = Math.min(first + length, count);
    visit(first, end);
    yield (end - first) * cost;
  }
}

/** Readies new zeros for scattered writes, which would have the system map all of their pages in one span. */
export function* mapped<Zeros extends Int32Array | Float32Array | Float64Array>(
  zeros: Zeros,
): Work<Zeros> {
  yield* inSpans(zeros.length, (first, end) => {
    for (let i = first; i < end; i += VALUES_PER_PAGE) zeros[i] = 0;
  });
  return zeros;
}

/** Visits views of a matrix, a span of rows at a time, each with the number of its first row. */
export function inSlabs(
  { rows, columns, data }: Matrix,
  visit: (slab: Matrix, first: number) => void,
): Work {
  const visitRows = (first: number, end: number) =>
    visit(
      { rows: end - first, columns, data: data.subarray(first * columns, end * columns) },
      first,
    );
  return inSpans(rows, visitRows, Math.max(columns, 1));
}

export function* waitFor<Result>(promise: Promise<Result>): Work<Result> {
  return (yield promise) as Result;
}

/** Does work that waits for no promise, without a pause. */
export function atOnce<Result>(work: Work<Result>): Result {
  let step = work.next();
  while (!step.done) step = work.next();
  return step.value;
}

/** Does the work, and lets the event loop turn on the way. */
export async function perform<Result>(work: Work<Result>, pause: Pause): Promise<Result> {
  let items = 0;
  for (let step = work.next(); ; ) {
    if (step.done) return step.value;
    const { value = FEWEST_FOR_A_PAUSE } = step;
    let answer: unknown;
    try {
      if (typeof value !== 'number') answer = await value;
      else items += value;
      if (items >= FEWEST_FOR_A_PAUSE) {
        await pause(items);
        items = 0;
      }
    } catch (error) {
      // The work frees what it holds on the way out.
      step = work.throw(error);
      continue;
    }
    step = work.next(answer);
  }
}

/** The pause of a step that reports no progress. */
export function quietPause(signal?: AbortSignal): Pause {
  const pace = createPacer({ signal });
  return () => pace({ phase: '', done: 0, total: 1 });
}

/**
 * The pause of a phase whose length is not known. Its progress keeps rising, and is at 86% after
 * `usualItems`. An infinite count ends the phase.
 */
export function openEndedPause(options: RunOptions, phase: string, usualItems: number): Pause {
  const pace = createPacer(options);
  let visited = 0;
  return (items) => {
    visited += items;
    const left = Math.max(
      Math.exp((-2 * visited) / usualItems),
      +(visited < Infinity) / PROGRESS_STEPS,
    );
    return pace({ phase, done: Math.floor(PROGRESS_STEPS * (1 - left)), total: PROGRESS_STEPS });
  };
}
