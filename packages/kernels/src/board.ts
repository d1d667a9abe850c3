/** Does one chunk of a run. `values` are the numbers given to `Job.run`. */
export type ChunkWork = (chunk: number, values: Float64Array) => void;

// Tickets number the chunks of all runs in one wrapping sequence, so a thread that wakes late can
// never claim a chunk of one run while it believes in another.
const NEXT_TICKET = 0;
const END_TICKET = 1;
const FIRST_TICKET = 2;
const FINISHED_TICKETS = 3;
const JOB = 4;
const THREADS = 5;
const FAILED = 6;
const CELLS = 16;
const NO_JOB = 0;
export const MOST_VALUES = 24;

/** Steps follow each other within microseconds, and waking a thread takes far longer. */
const SPINS_BEFORE_SLEEP = 10_000;

/** The shared cells on which one thread posts a run, and from which all claim its chunks. */
export class Board {
  readonly buffer: SharedArrayBuffer;
  readonly values: Float64Array;
  readonly #cells: Int32Array;

  constructor(buffer: SharedArrayBuffer = new SharedArrayBuffer(4 * CELLS + 8 * MOST_VALUES)) {
    this.buffer = buffer;
    this.#cells = new Int32Array(buffer, 0, CELLS);
    this.values = new Float64Array(buffer, 4 * CELLS);
  }

  post(job: number, chunks: number, threads: number): void {
    const cells = this.#cells;
    cells[FIRST_TICKET] = cells[END_TICKET];
    cells[JOB] = job;
    cells[THREADS] = threads;
    cells[FAILED] = 0;
    Atomics.add(cells, END_TICKET, chunks);
    Atomics.notify(cells, END_TICKET);
  }

  /** Changes with each run. */
  get run(): number {
    return Atomics.load(this.#cells, END_TICKET);
  }

  get job(): number {
    return Atomics.load(this.#cells, JOB);
  }

  /** Does chunks of `job` while any are left. An error goes to `onError` and fails the run. */
  serve(job: number, thread: number, work: ChunkWork, onError: (error: unknown) => void): void {
    const cells = this.#cells;
    for (;;) {
      const ticket = Atomics.load(cells, NEXT_TICKET);
      if (ticket === this.run || job !== this.job || thread >= cells[THREADS]) return;
      if (Atomics.compareExchange(cells, NEXT_TICKET, ticket, ticket + 1) !== ticket) continue;
      try {
        work((ticket - cells[FIRST_TICKET]) | 0, this.values);
      } catch (error) {
        onError(error);
        Atomics.store(cells, FAILED, 1);
      }
      const finished = (Atomics.add(cells, FINISHED_TICKETS, 1) + 1) | 0;
      if (thread > 0 && finished === this.run) Atomics.notify(cells, FINISHED_TICKETS);
    }
  }

  /** An empty run, which makes the waiting threads look round. */
  rouse(): void {
    const nothing = () => {};
    this.post(NO_JOB, 1, 1);
    this.serve(NO_JOB, 0, nothing, nothing);
  }

  /** Blocks until every chunk is done, and says whether all went well. `meanwhile` says if it found work. */
  awaitFinish(meanwhile?: () => boolean): boolean {
    for (;;) {
      const finished = Atomics.load(this.#cells, FINISHED_TICKETS);
      if (finished === this.run) return Atomics.load(this.#cells, FAILED) === 0;
      if (!meanwhile?.()) this.#awaitChange(FINISHED_TICKETS, finished);
    }
  }

  awaitRunAfter(run: number): void {
    this.#awaitChange(END_TICKET, run);
  }

  #awaitChange(cell: number, value: number): void {
    for (let spin = 0; spin < SPINS_BEFORE_SLEEP; spin++) {
      if (Atomics.load(this.#cells, cell) !== value) return;
    }
    Atomics.wait(this.#cells, cell, value);
  }
}
