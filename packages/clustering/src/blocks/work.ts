import type { Control } from '@driftgraph/kernels/internal';

/** A long computation. It yields wherever it may be paused, or a promise that it must wait for. */
export type Work<Result = void> = Generator<undefined | Promise<unknown>, Result, unknown>;

/** A sweep over a large graph yields after this many nodes. */
export const NODES_BETWEEN_PAUSES: number = 2 ** 14;

export function* waitFor<Result>(promise: Promise<Result>): Work<Result> {
  return (yield promise) as Result;
}

/** Does the work, and lets the event loop turn on the way. */
export async function perform<Result>(work: Work<Result>, control: Control): Promise<Result> {
  let step = work.next();
  while (!step.done) step = work.next(await (step.value ?? control.pause()));
  await control.pause(1);
  return step.value;
}
