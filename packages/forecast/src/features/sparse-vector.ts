import { withRoom } from '../with-room.ts';
import { greatestOf } from './greatest.ts';

/** Positive values for a few items among many. Clearing costs only as much as was added. */
export class SparseVector {
  readonly values: Float32Array;
  /** The first `size` of these have a value. */
  items: Int32Array = new Int32Array(64);
  size = 0;

  constructor(length: number) {
    this.values = new Float32Array(length);
  }

  clear(): this {
    const { values, items, size } = this;
    for (let at = 0; at < size; at++) values[items[at]] = 0;
    this.size = 0;
    return this;
  }

  add(item: number, value: number): void {
    const { values, size } = this;
    if (size === this.items.length) this.items = withRoom(this.items, size + 1);
    // Whether the item is new cannot be predicted, so it is written either way.
    this.items[size] = item;
    this.size = size + +(values[item] === 0);
    // The least addition keeps an item from being listed twice.
    values[item] += value + 1e-30;
  }

  /** Adds the values, each over `divisor`, to the same places of `out`. */
  addTo(out: Float32Array, divisor = 1): void {
    const { values, items, size } = this;
    for (let at = 0; at < size; at++) out[items[at]] += values[items[at]] / divisor;
  }

  /** The items of the greatest values, greatest first. Of equals, the one added first leads. */
  top(count: number): number[] {
    return greatestOf(this.values, this.items, this.size, count);
  }
}
