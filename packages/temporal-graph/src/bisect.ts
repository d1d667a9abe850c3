/**
 * The first position from `low` to `high` whose event is not before `time`, where position `i`
 * holds event `events[i]`, or event `i` without a list.
 */
export function firstAtOrAfter(
  times: Float64Array,
  time: number,
  low: number,
  high: number,
  events?: ArrayLike<number>,
): number {
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (times[events ? events[middle] : middle] < time) low = middle + 1;
    else high = middle;
  }
  return low;
}
