const [asFloat, asBits] = ((buffer) => [new Float32Array(buffer), new Int32Array(buffer)])(
  new ArrayBuffer(4),
);
const MOST_ITEMS = 2 ** 21;

/** Positive values for a few items among many. Clearing costs only as much as was added. */
export class SparseVector {
  readonly values: Float32Array;
  readonly items: number[] = [];

  constructor(size: number) {
    this.values = new Float32Array(size);
  }

  clear(): this {
    const { values, items } = this;
    for (let at = 0; at < items.length; at++) values[items[at]] = 0;
    items.length = 0;
    return this;
  }

  add(item: number, value: number): void {
    if (this.values[item] === 0) this.items.push(item);
    // The least addition keeps an item from being listed twice.
    this.values[item] += value + 1e-30;
  }

  /** The items of the greatest values, greatest first. Of equals, the one added first leads. */
  top(count: number): number[] {
    const { values, items } = this;
    // A value's bits and its position make one number, which sorts without a comparator.
    const keys = new Float64Array(items.length);
    for (let at = 0; at < items.length; at++) {
      asFloat[0] = values[items[at]];
      keys[at] = (2 ** 31 - asBits[0]) * MOST_ITEMS + at;
    }
    keys.sort();
    const best: number[] = [];
    for (let at = 0; at < count && at < keys.length; at++) best.push(items[keys[at] % MOST_ITEMS]);
    return best;
  }
}
