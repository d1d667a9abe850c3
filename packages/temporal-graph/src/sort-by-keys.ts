/** Up to this many items are sorted by insertion. */
const FEW = 24;
/** Few enough that every bucket's next place stays in the cache. */
const MOST_BUCKETS = 2048;

/**
 * Sorts `values` in place, and returns the position that each had. Ties go by the items' `keyCount`
 * further keys. Ranges are dealt into buckets by value, so the time is nearly linear.
 */
export function sortByKeys(
  values: Float64Array,
  keyCount: number,
  keyOf: (item: number, key: number) => number,
): Int32Array {
  const order = new Int32Array(values.length);
  for (let item = 0; item < order.length; item++) order[item] = item;
  // Items that are nearly in order never need much of these.
  let spareOrder = new Int32Array();
  let spareValues = new Float64Array();

  function insertionSort(from: number, to: number): void {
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

  function sortByValue(from: number, to: number): void {
    if (to - from <= FEW) {
      insertionSort(from, to);
      return;
    }
    let [least, most] = [Infinity, -Infinity];
    for (let at = from; at < to; at++) {
      if (values[at] < least) least = values[at];
      if (values[at] > most) most = values[at];
    }
    if (!(least < most)) return;
    if (spareOrder.length < to - from) {
      spareOrder = new Int32Array(to - from);
      spareValues = new Float64Array(to - from);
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
      spareOrder[place] = order[at];
      spareValues[place] = values[at];
    }
    order.set(spareOrder.subarray(0, to - from), from);
    values.set(spareValues.subarray(0, to - from), from);
    for (let bucket = 0, start = 0; bucket <= last; start = ends[bucket++]) {
      sortByValue(from + start, from + ends[bucket]);
    }
  }

  /** Sorts a range by its values, and its ties by the keys from `nextKey` on. */
  function sortRange(from: number, to: number, nextKey: number): void {
    let inOrder = from + 1;
    while (inOrder < to && values[inOrder - 1] <= values[inOrder]) inOrder++;
    if (inOrder < to) sortByValue(from, to);
    for (let start = from, end = from + 1; start < to; start = end++) {
      while (end < to && values[end] === values[start]) end++;
      if (end - start > 1) breakTie(start, end, nextKey);
    }
  }

  /** The tie's part of `values` holds each key in turn, so that only one look reads far and wide. */
  function breakTie(from: number, to: number, firstKey: number): void {
    const tied = values[from];
    for (let key = firstKey; key < keyCount; key++) {
      let isConstant = true;
      for (let at = from; at < to; at++) {
        values[at] = keyOf(order[at], key);
        isConstant &&= values[at] === values[from];
      }
      if (isConstant) continue;
      sortRange(from, to, key + 1);
      break;
    }
    for (let at = from; at < to; at++) values[at] = tied;
  }

  sortRange(0, order.length, 0);
  return order;
}
