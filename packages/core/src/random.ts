const GOLDEN_RATIO = 0x9e3779b9;

/** A one-to-one scramble of 32 bits, in which each input bit flips about half of the output. */
function scramble(bits: number): number {
  let mixed = Math.imul(bits ^ (bits >>> 16), 0x21f0aaad);
  mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
  return mixed ^ (mixed >>> 15);
}

/** The seed of the `index`th independent stream under `seed`: one for each epoch, say. */
export function deriveSeed(seed: number, index: number): number {
  return scramble((scramble((seed + GOLDEN_RATIO) | 0) + Math.imul(index, GOLDEN_RATIO)) | 0);
}

/** Seeded random numbers, drawn by counter, so that starting a new stream costs nothing. */
export class Random {
  #key = 0;
  #counter = 0;

  constructor(seed = 0) {
    this.reseed(seed);
  }

  /** Starts over as `new Random(seed)` would, without allocating. */
  reseed(seed: number): void {
    this.#key = deriveSeed(seed, 0);
    this.#counter = deriveSeed(seed, 1);
  }

  /** Uniform in [0, 1). */
  next(): number {
    this.#counter = (this.#counter + GOLDEN_RATIO) | 0;
    return (scramble(scramble(this.#counter) ^ this.#key) >>> 0) / 2 ** 32;
  }

  /** A whole number from 0 to `bound` − 1. */
  below(bound: number): number {
    return Math.floor(this.next() * bound);
  }

  /** Normal with mean 0 and variance 1. */
  normal(): number {
    return Math.sqrt(-2 * Math.log(1 - this.next())) * Math.cos(2 * Math.PI * this.next());
  }

  /** Shuffles in place. */
  shuffle<T extends { length: number; [index: number]: unknown }>(items: T): T {
    for (let last = items.length - 1; last > 0; last--) {
      const other = this.below(last + 1);
      const item = items[last];
      items[last] = items[other];
      items[other] = item;
    }
    return items;
  }
}
