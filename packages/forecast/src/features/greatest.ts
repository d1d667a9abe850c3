import { withRoom } from '../with-room.ts';

const [asFloat, asBits] = ((buffer) => [new Float32Array(buffer), new Int32Array(buffer)])(
  new ArrayBuffer(4),
);
/** A band is a sixteenth of a doubling, and the last one takes all that is far below the greatest. */
const BAND_SHIFT = 19;
const BANDS = 256;

const starts = new Int32Array(BANDS + 1);
let keys: Int32Array = new Int32Array(0);
let order: Int32Array = new Int32Array(0);

const bandOf = (greatest: number, key: number) =>
  Math.min((greatest - key) >> BAND_SHIFT, BANDS - 1);

/**
 * Of the first `size` items, the `count` with the greatest values, which must be positive. They come
 * greatest first, and equals in their order. Counting them into bands leaves little to compare.
 */
export function greatestOf(
  values: Float32Array,
  items: Int32Array,
  size: number,
  count: number,
): number[] {
  if (size > keys.length) [keys, order] = [withRoom(keys, size), withRoom(order, size)];
  // The bits of positive floats are in the order of their values.
  let greatest = 0;
  for (let at = 0; at < size; at++) {
    asFloat[0] = values[items[at]];
    keys[at] = asBits[0];
    greatest = Math.max(greatest, asBits[0]);
  }
  starts.fill(0);
  for (let at = 0; at < size; at++) starts[bandOf(greatest, keys[at]) + 1]++;
  let lastBand = -1;
  while (++lastBand < BANDS - 1 && starts[lastBand] + starts[lastBand + 1] < count) {
    starts[lastBand + 1] += starts[lastBand];
  }
  const end = starts[lastBand] + starts[lastBand + 1];
  for (let at = 0; at < size; at++) {
    const band = bandOf(greatest, keys[at]);
    if (band <= lastBand) order[starts[band]++] = at;
  }
  const length = Math.min(count, size);
  for (let next = 1; next < end; next++) {
    const at = order[next];
    let place = Math.min(next, length);
    for (; place > 0 && keys[order[place - 1]] < keys[at]; place--) order[place] = order[place - 1];
    order[place] = at;
  }
  const best: number[] = [];
  for (let place = 0; place < length; place++) best.push(items[order[place]]);
  return best;
}
