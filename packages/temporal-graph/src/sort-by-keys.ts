/** Up to this many items are sorted by insertion. */
const FEW = 24;
/** Few enough that every bucket's next place stays in the cache. */
const MOST_BUCKETS = 2048;

/**
 * The numbers from 0 to `count` − 1, by their first key, then their second, and so on. Ranges are
 * dealt into buckets by the value of a key, so the time is nearly linear.
 */
export function sortByKeys(
  count: number,
  keyCount: number,
  keyOf: (item: number, key: number) => number,
): Int32Array {
  const order = new Int32Array(count);
  for (let item = 0; item < order.length; item++) order[item] = item;
  // The values move with the items, so that only the first look at a key reads far and wide.
  // Memory that is never written, as for items already in order, is never really taken.
  const values = new Float64Array(order.length);
  const spareOrder = new Int32Array(order.length);
  const spareValues = new Float64Array(order.length);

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

  /** Sorts items whose keys before `firstKey` are all equal. */
  function sortRange(from: number, to: number, firstKey: number): void {
    const isConstant = (key: number) => {
      for (let at = from + 1; at < to; at++) {
        if (keyOf(order[at], key) !== keyOf(order[from], key)) return false;
      }
      return true;
    };
    let key = firstKey;
    while (key < keyCount && isConstant(key)) key++;
    if (key === keyCount) return;
    let isSorted = true;
    for (let at = from; at < to; at++) {
      values[at] = keyOf(order[at], key);
      if (at > from && values[at] < values[at - 1]) isSorted = false;
    }
    if (!isSorted) sortByValue(from, to);
    for (let start = from, end = from + 1; start < to; start = end++) {
      while (end < to && values[end] === values[start]) end++;
      if (end - start > 1) sortRange(start, end, key + 1);
    }
  }

  sortRange(0, order.length, 0);
  return order;
}
