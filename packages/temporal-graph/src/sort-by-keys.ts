import { sharedArray } from '@driftgraph/core';
import { inSpans, mapped, type Work } from '@driftgraph/core/internal';

/** Up to this many items are sorted by insertion. */
const FEW = 24;
/** Few enough that every bucket's next place stays in the cache. */
const MOST_BUCKETS = 2048;
const READ_AT_ONCE = 512;

type KeyOf = (item: number, key: number) => number;

/** A class, because V8 compiles closures that call each other anew, hundreds of times, in a second sort. */
class Sorter {
  private readonly order: Int32Array;
  private readonly values: Float64Array;
  private readonly keyCount: number;
  private readonly keyOf: KeyOf;
  /** Storing it keeps the compiler from dropping the reads. */
  readSum = 0;
  // Items that are nearly in order never need much of these.
  private spareOrder = new Int32Array();
  private spareValues = new Float64Array();

  constructor(values: Float64Array, order: Int32Array, keyCount: number, keyOf: KeyOf) {
    this.values = values;
    this.keyCount = keyCount;
    this.keyOf = keyOf;
    this.order = order;
  }

  /** Whether item `a` belongs after `b`, by the keys from `firstKey` on. */
  private isAfter(a: number, b: number, firstKey: number): boolean {
    for (let key = firstKey; key < this.keyCount; key++) {
      const [ofA, ofB] = [this.keyOf(a, key), this.keyOf(b, key)];
      if (ofA !== ofB) return ofA > ofB;
    }
    return false;
  }

  private insertionSort(from: number, to: number, nextKey: number): void {
    const { values, order } = this;
    for (let next = from + 1; next < to; next++) {
      const item = order[next];
      const value = values[next];
      let at = next;
      for (; at > from && values[at - 1] >= value; at--) {
        if (values[at - 1] === value && !this.isAfter(order[at - 1], item, nextKey)) break;
        order[at] = order[at - 1];
        values[at] = values[at - 1];
      }
      order[at] = item;
      values[at] = value;
    }
  }

  /** Ties would read their keys one by one. Here the processor waits for many reads together. */
  private readAhead(from: number, to: number, key: number): void {
    const { values, order, keyOf } = this;
    let sum = 0;
    for (let at = from + 1; at < to; at++) {
      if (values[at] === values[at - 1]) sum += keyOf(order[at - 1], key) + keyOf(order[at], key);
    }
    this.readSum = sum;
  }

  private isInOrder(from: number, to: number): boolean {
    const { values } = this;
    for (let at = from + 1; at < to; at++) if (values[at - 1] > values[at]) return false;
    return true;
  }

  /** Gives a range's values their buckets, from 0 to `last`. They must not all be equal. */
  private bucketsFor(from: number, to: number, last: number): (value: number) => number {
    const { values } = this;
    let [least, most] = [Infinity, -Infinity];
    for (let at = from; at < to; at++) {
      if (values[at] < least) least = values[at];
      if (values[at] > most) most = values[at];
    }
    // Halving keeps the widest spans finite.
    const scale = most - least < Infinity ? 1 : 0.5;
    const [offset, span] = [scale * least, scale * most - scale * least];
    return (value) => (((scale * value - offset) / span) * last) | 0;
  }

  /** Deals a range into buckets by value, and returns where in it each ends. */
  private *deal(from: number, to: number): Work<Int32Array> {
    const [values, order] = [this.values.subarray(from, to), this.order.subarray(from, to)];
    const { length } = values;
    if (this.spareOrder.length < length) {
      this.spareOrder = yield* mapped(new Int32Array(length));
      this.spareValues = yield* mapped(new Float64Array(length));
    }
    const { spareOrder, spareValues } = this;
    const last = Math.min(MOST_BUCKETS, length >> 2) - 1;
    const bucketOf = this.bucketsFor(from, to, last);
    const ends = new Int32Array(last + 2);
    yield* inSpans(length, (first, end) => {
      for (let at = first; at < end; at++) ends[bucketOf(values[at]) + 1]++;
    });
    for (let bucket = 0; bucket <= last; bucket++) ends[bucket + 1] += ends[bucket];
    yield* inSpans(length, (first, end) => {
      for (let at = first; at < end; at++) {
        const place = ends[bucketOf(values[at])]++;
        spareOrder[place] = order[at];
        spareValues[place] = values[at];
      }
    });
    yield* inSpans(length, (first, end) => {
      order.set(spareOrder.subarray(first, end), first);
      values.set(spareValues.subarray(first, end), first);
    });
    return ends;
  }

  private *sortByValue(from: number, to: number): Work {
    const noKeys = this.keyCount;
    if (to - from <= FEW) return this.insertionSort(from, to, noKeys);
    if (this.isInOrder(from, to)) return;
    const ends = yield* this.deal(from, to);
    for (let bucket = 0, start = 0; start < to - from; start = ends[bucket++]) {
      if (ends[bucket] - start <= FEW)
        this.insertionSort(from + start, from + ends[bucket], noKeys);
      else yield* this.sortByValue(from + start, from + ends[bucket]);
    }
  }

  /** Sorts some short ties from `from` on. Returns where it stopped, which is `from` if a long one starts there. */
  private breakShortTies(from: number, to: number, nextKey: number): number {
    const { values } = this;
    if (values[from] === values[from + FEW] && from + FEW < to) return from;
    const last = Math.min(from + READ_AT_ONCE, to);
    this.readAhead(from, last, nextKey);
    let start = from;
    for (let end = from + 1; start < last; start = end++) {
      while (end < to && values[end] === values[start] && end - start <= FEW) end++;
      if (end - start > FEW) break;
      if (end - start > 1) this.insertionSort(start, end, nextKey);
    }
    return start;
  }

  /** Sorts a range by its values, and its ties by the keys from `nextKey` on. */
  *sortRange(from: number, to: number, nextKey: number): Work {
    yield* this.sortByValue(from, to);
    if (nextKey === this.keyCount) return;
    for (let start = from, end = from; start < to; start = end) {
      end = this.breakShortTies(start, to, nextKey);
      if (end === start) end = yield* this.breakLongTie(start, to, nextKey);
      else yield end - start;
    }
  }

  /**
   * Sorts the tie that starts at `from`, and returns its end. Its part of `values` holds each key
   * in turn, so that only one look reads far and wide.
   */
  private *breakLongTie(from: number, limit: number, firstKey: number): Work<number> {
    const { values, order, keyOf } = this;
    const tied = values[from];
    let to = from;
    while (to < limit && values[to] === tied) to++;
    for (let key = firstKey, isConstant = true; isConstant && key < this.keyCount; key++) {
      yield* inSpans(to - from, (first, end) => {
        for (let at = from + first; at < from + end; at++) {
          values[at] = keyOf(order[at], key);
          if (values[at] !== values[from]) isConstant = false;
        }
      });
      if (!isConstant) yield* this.sortRange(from, to, key + 1);
    }
    values.fill(tied, from, to);
    return to;
  }
}

/**
 * Sorts `values` in place, and returns the position that each had. Ties go by the items' `keyCount`
 * further keys. Ranges are dealt into buckets by value, so the time is nearly linear.
 */
export function* sortByKeys(
  values: Float64Array,
  keyCount: number,
  keyOf: KeyOf,
): Work<Int32Array> {
  const order = sharedArray(Int32Array, values.length);
  yield* inSpans(order.length, (first, end) => {
    for (let item = first; item < end; item++) order[item] = item;
  });
  yield* new Sorter(values, order, keyCount, keyOf).sortRange(0, values.length, 0);
  return order;
}
