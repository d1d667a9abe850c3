import { sharedArray } from '@driftgraph/core';

/** Up to this many items are sorted by insertion. */
const FEW = 24;
/** Few enough that every bucket's next place stays in the cache. */
const MOST_BUCKETS = 2048;

type KeyOf = (item: number, key: number) => number;

/** A class, because V8 compiles closures that call each other anew, hundreds of times, in a second sort. */
class Sorter {
  readonly order: Int32Array;
  private readonly values: Float64Array;
  private readonly keyCount: number;
  private readonly keyOf: KeyOf;
  // Items that are nearly in order never need much of these.
  private spareOrder = new Int32Array();
  private spareValues = new Float64Array();

  constructor(values: Float64Array, keyCount: number, keyOf: KeyOf) {
    this.values = values;
    this.keyCount = keyCount;
    this.keyOf = keyOf;
    this.order = sharedArray(Int32Array, values.length);
    for (let item = 0; item < values.length; item++) this.order[item] = item;
  }

  private insertionSort(from: number, to: number): void {
    const { values, order } = this;
    for (let next = from + 1; next < to; next++) {
      const item = order[next];
      const value = values[next];
      let at = next;
      for (; at > from && values[at - 1] > value; at--) {
        order[at] = order[at - 1];
        values[at] = values[at - 1];
      }
      order[at] = item;
      values[at] = value;
    }
  }

  private sortByValue(from: number, to: number): void {
    const { values, order } = this;
    if (to - from <= FEW) {
      this.insertionSort(from, to);
      return;
    }
    let [least, most] = [Infinity, -Infinity];
    for (let at = from; at < to; at++) {
      if (values[at] < least) least = values[at];
      if (values[at] > most) most = values[at];
    }
    if (!(least < most)) return;
    if (this.spareOrder.length < to - from) {
      this.spareOrder = new Int32Array(to - from);
      this.spareValues = new Float64Array(to - from);
    }
    const last = Math.min(MOST_BUCKETS, (to - from) >> 2) - 1;
    // Halving keeps the widest spans finite.
    const scale = most - least < Infinity ? 1 : 0.5;
    const [offset, span] = [scale * least, scale * most - scale * least];
    const bucketOf = (value: number) =>
      value === most ? last : (((scale * value - offset) / span) * last) | 0;
    const ends = new Int32Array(last + 2);
    for (let at = from; at < to; at++) ends[bucketOf(values[at]) + 1]++;
    for (let bucket = 0; bucket <= last; bucket++) ends[bucket + 1] += ends[bucket];
    for (let at = from; at < to; at++) {
      const place = ends[bucketOf(values[at])]++;
      this.spareOrder[place] = order[at];
      this.spareValues[place] = values[at];
    }
    order.set(this.spareOrder.subarray(0, to - from), from);
    values.set(this.spareValues.subarray(0, to - from), from);
    for (let bucket = 0, start = 0; bucket <= last; start = ends[bucket++]) {
      this.sortByValue(from + start, from + ends[bucket]);
    }
  }

  /** Sorts a range by its values, and its ties by the keys from `nextKey` on. */
  sortRange(from: number, to: number, nextKey: number): void {
    const { values } = this;
    let inOrder = from + 1;
    while (inOrder < to && values[inOrder - 1] <= values[inOrder]) inOrder++;
    if (inOrder < to) this.sortByValue(from, to);
    for (let start = from, end = from + 1; start < to; start = end++) {
      while (end < to && values[end] === values[start]) end++;
      if (end - start > 1) this.breakTie(start, end, nextKey);
    }
  }

  /** The tie's part of `values` holds each key in turn, so that only one look reads far and wide. */
  private breakTie(from: number, to: number, firstKey: number): void {
    const { values, order } = this;
    const tied = values[from];
    for (let key = firstKey; key < this.keyCount; key++) {
      let isConstant = true;
      for (let at = from; at < to; at++) {
        values[at] = this.keyOf(order[at], key);
        isConstant &&= values[at] === values[from];
      }
      if (isConstant) continue;
      this.sortRange(from, to, key + 1);
      break;
    }
    for (let at = from; at < to; at++) values[at] = tied;
  }
}

/**
 * Sorts `values` in place, and returns the position that each had. Ties go by the items' `keyCount`
 * further keys. Ranges are dealt into buckets by value, so the time is nearly linear.
 */
export function sortByKeys(values: Float64Array, keyCount: number, keyOf: KeyOf): Int32Array {
  const sorter = new Sorter(values, keyCount, keyOf);
  sorter.sortRange(0, values.length, 0);
  return sorter.order;
}
