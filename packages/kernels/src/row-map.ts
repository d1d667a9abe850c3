/** A small map from rows to slots that stays in the cache, however large the table is. */
export class RowMap {
  /** Pairs of a row plus one, so that 0 is empty, and its slot. */
  readonly #entries: Int32Array;
  readonly #shift: number;

  constructor(capacity: number) {
    const bits = Math.ceil(Math.log2(capacity + 1)) + 1;
    this.#entries = new Int32Array(2 << bits);
    this.#shift = 32 - bits;
  }

  clear(): void {
    this.#entries.fill(0);
  }

  /** The slot that `row` already has; otherwise it gets `slot`. */
  claim(row: number, slot: number): number {
    const entries = this.#entries;
    let at = 2 * (Math.imul(row, 0x9e3779b1) >>> this.#shift);
    while (entries[at] !== 0) {
      if (entries[at] === row + 1) return entries[at + 1];
      at = (at + 2) & (entries.length - 1);
    }
    entries[at] = row + 1;
    entries[at + 1] = slot;
    return slot;
  }
}
