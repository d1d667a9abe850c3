import { type ChunkWork, MOST_VALUES } from './board.ts';

// As on the board, tickets number the chunks in one wrapping sequence.
const NEXT_TICKET = 0;
const END_TICKET = 1;
const FINISHED_TICKETS = 2;
const FAILED = 3;
const CELLS = 16;

/** An entry is its job's values, and then these. */
const JOB = MOST_VALUES;
const CHUNK = MOST_VALUES + 1;
const THREADS = MOST_VALUES + 2;
const ENTRY_LENGTH = MOST_VALUES + 3;
const ENTRIES = 512;

/** Chunks that nobody is waiting for yet, which threads take when they would else be idle. */
export class Backlog {
  readonly buffer: SharedArrayBuffer;
  readonly #cells: Int32Array;
  readonly #entries: Float64Array[];
  /** The entries written since all were last known to be finished. */
  #used = 0;

  constructor(
    buffer: SharedArrayBuffer = new SharedArrayBuffer(4 * CELLS + 8 * ENTRIES * ENTRY_LENGTH),
  ) {
    this.buffer = buffer;
    this.#cells = new Int32Array(buffer, 0, CELLS);
    this.#entries = Array.from(
      { length: ENTRIES },
      (_, at) => new Float64Array(buffer, 4 * CELLS + 8 * at * ENTRY_LENGTH, ENTRY_LENGTH),
    );
  }

  /** Adds all of a run's chunks or, without room for them, none. Says which. */
  add(job: number, chunks: number, threads: number, values: readonly number[]): boolean {
    if (this.#used + chunks > ENTRIES) return false;
    this.#used += chunks;
    for (let chunk = 0; chunk < chunks; chunk++) {
      const entry = this.#entries[(this.#cells[END_TICKET] + chunk) & (ENTRIES - 1)];
      entry.set(values);
      entry.set([job, chunk, threads], JOB);
    }
    Atomics.add(this.#cells, END_TICKET, chunks);
    return true;
  }

  /** Does the oldest chunk, unless there is none or it is not for this thread. Says whether to ask again. */
  serveOne(
    thread: number,
    jobs: ReadonlyMap<number, ChunkWork>,
    onError: (error: unknown) => void,
  ): boolean {
    const cells = this.#cells;
    const ticket = Atomics.load(cells, NEXT_TICKET);
    if (ticket === Atomics.load(cells, END_TICKET)) return false;
    const entry = this.#entries[ticket & (ENTRIES - 1)];
    const work = jobs.get(entry[JOB]);
    if (!work || thread >= entry[THREADS]) return false;
    if (Atomics.compareExchange(cells, NEXT_TICKET, ticket, ticket + 1) !== ticket) return true;
    try {
      work(entry[CHUNK], entry);
    } catch (error) {
      onError(error);
      Atomics.store(cells, FAILED, 1);
    }
    Atomics.add(cells, FINISHED_TICKETS, 1);
    Atomics.notify(cells, FINISHED_TICKETS);
    return true;
  }

  /** Blocks until the chunks, which must all have been taken, are done. Says whether all went well. */
  awaitFinish(): boolean {
    const cells = this.#cells;
    for (;;) {
      const finished = Atomics.load(cells, FINISHED_TICKETS);
      if (finished === cells[END_TICKET]) break;
      Atomics.wait(cells, FINISHED_TICKETS, finished);
    }
    this.#used = 0;
    return Atomics.exchange(cells, FAILED, 0) === 0;
  }
}
