/** The map stays under a quarter full, as each collision is a mispredicted branch. */
const bitsFor = (count: number) => 34 - Math.clz32(count);

/** A small map from rows to slots that stays in the cache, however large the table is. */
export class RowMap {
  /** Pairs of a row plus one, so that 0 is empty, and its slot. */
  readonly #entries: Int32Array;
  #bits: number;

  constructor(capacity: number) {
    this.#bits = bitsFor(capacity);
    this.#entries = new Int32Array(2 << this.#bits);
  }

  /** Empties it, and makes room for `count` rows, at most its capacity. */
  clear(count: number): void {
    this.#bits = bitsFor(count);
    this.#entries.fill(0, 0, 2 << this.#bits);
  }

  /** The slot that `row` already has; otherwise it gets `slot`. */
  claim(row: number, slot: number): number {
    const entries = this.#entries;
    let at = 2 * (Math.imul(row, 0x9e3779b1) >>> (32 - this.#bits));
    while (entries[at] !== 0) {
      if (entries[at] === row + 1) return entries[at + 1];
      at = (at + 2) & ((2 << this.#bits) - 1);
    }
    entries[at] = row + 1;
    entries[at + 1] = slot;
    return slot;
  }
}
