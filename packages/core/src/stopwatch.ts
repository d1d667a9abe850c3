/** Adds up the seconds that a run spends in each of its phases. */
export class Stopwatch {
  readonly #start = performance.now();
  #lastLap = this.#start;
  readonly phases: Record<string, number> = {};

  async time<T>(phase: string, work: () => T | Promise<T>): Promise<T> {
    const start = performance.now();
    const result = await work();
    this.add({ [phase]: (performance.now() - start) / 1000 });
    return result;
  }

  /** Ends the phase that began at the last lap. */
  lap(phase: string): void {
    const now = performance.now();
    this.add({ [phase]: (now - this.#lastLap) / 1000 });
    this.#lastLap = now;
  }

  /** Takes in phases that were timed elsewhere. */
  add(phases: object): void {
    for (const [phase, seconds] of Object.entries(phases)) {
      this.phases[phase] = (this.phases[phase] ?? 0) + seconds;
    }
  }

  /** By phase, and the `total` so far. */
  get seconds(): Record<string, number> {
    return { ...this.phases, total: (performance.now() - this.#start) / 1000 };
  }
}
