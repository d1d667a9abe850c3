import { withRoom } from '../with-room.ts';
import { type Forgetting, SCALES } from './forgetting.ts';

const [TOTAL, FIRST, LAST, PREVIOUS] = [SCALES, SCALES + 1, SCALES + 2, SCALES + 3];
const STRIDE = SCALES + 4;

/** Fading counts of numbered things, each updated in constant time. Thing −1 has no events. */
export class Tally {
  readonly #forgetting: Forgetting;
  /** Two views of the same records. The counts are as they stood at the last event. */
  #counts: Float32Array;
  #steps: Int32Array;

  constructor(forgetting: Forgetting, size = 1024) {
    this.#forgetting = forgetting;
    this.#counts = new Float32Array(size * STRIDE);
    this.#steps = new Int32Array(this.#counts.buffer);
  }

  add(thing: number, step: number): void {
    const at = thing * STRIDE;
    if (at + STRIDE > this.#counts.length) {
      this.#counts = withRoom(this.#counts, at + STRIDE);
      this.#steps = new Int32Array(this.#counts.buffer);
    }
    const counts = this.#counts;
    const steps = this.#steps;
    if (steps[at + TOTAL]++ === 0)
      steps[at + FIRST] = steps[at + PREVIOUS] = steps[at + LAST] = step;
    const age = step - steps[at + LAST];
    if (age > 0) steps[at + PREVIOUS] = steps[at + LAST];
    steps[at + LAST] = step;
    const { fine, coarse } = this.#forgetting;
    const low = this.#forgetting.fineRow(age);
    const high = this.#forgetting.coarseRow(age);
    for (let k = 0; k < SCALES; k++) {
      counts[at + k] = counts[at + k] * fine[low + k] * coarse[high + k] + 1;
    }
  }

  /** The number of events, without fading. */
  total(thing: number): number {
    return thing < 0 ? 0 : this.#steps[thing * STRIDE + TOTAL];
  }

  /** The steps of the first event, of the last, and of the one before that. */
  first(thing: number): number {
    return this.#steps[thing * STRIDE + FIRST];
  }

  last(thing: number): number {
    return this.#steps[thing * STRIDE + LAST];
  }

  previous(thing: number): number {
    return this.#steps[thing * STRIDE + PREVIOUS];
  }

  /** Fills `out` with the count at each scale, as of `step`. */
  read(thing: number, step: number, out: Float64Array): Float64Array {
    if (thing < 0) {
      for (let k = 0; k < SCALES; k++) out[k] = 0;
      return out;
    }
    const at = thing * STRIDE;
    const counts = this.#counts;
    const age = step - this.#steps[at + LAST];
    const { fine, coarse } = this.#forgetting;
    const low = this.#forgetting.fineRow(age);
    const high = this.#forgetting.coarseRow(age);
    for (let k = 0; k < SCALES; k++) out[k] = counts[at + k] * fine[low + k] * coarse[high + k];
    return out;
  }

  /** The events' summed weight under the power law, as of `step`. */
  weight(thing: number, step: number): number {
    if (thing < 0) return 0;
    const at = thing * STRIDE;
    const counts = this.#counts;
    const age = step - this.#steps[at + LAST];
    const { fine, coarse, powerWeights } = this.#forgetting;
    const low = this.#forgetting.fineRow(age);
    const high = this.#forgetting.coarseRow(age);
    let sum = 0;
    for (let k = 0; k < SCALES; k++) {
      sum += powerWeights[k] * counts[at + k] * fine[low + k] * coarse[high + k];
    }
    return sum;
  }

  /** out[i] = weight(things[i], step), for i from `start` to `end` − 1. */
  weighAll(things: Int32Array, start: number, end: number, step: number, out: Float64Array): void {
    // The records are scattered. In a loop that only touches both ends of each, the cache misses overlap.
    for (let i = start; i < end; i++) {
      out[i] = this.#steps[things[i] * STRIDE] ^ this.#steps[things[i] * STRIDE + LAST];
    }
    for (let i = start; i < end; i++) out[i] = this.weight(things[i], step);
  }
}

/** Room for what `Tally.read` gives. */
export const createCounts = (): Float64Array => new Float64Array(SCALES);
