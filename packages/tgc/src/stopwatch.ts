/** Times the phases of a run, one after another. */
export class Stopwatch {
  readonly seconds: Record<string, number> = {};
  #last = performance.now();

  /** Ends the phase that began at the last lap. */
  lap(phase: string): void {
    const now = performance.now();
    this.seconds[phase] = (now - this.#last) / 1000;
    this.#last = now;
  }
}
