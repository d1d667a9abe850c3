import { addScaled, rowAddress, weightAt } from './rows';

function addGiven(to: usize, scale: v128, v0: v128, v1: v128, v2: v128, v3: v128): void {
  v128.store(to, addScaled(v128.load(to), scale, v0));
  v128.store(to, addScaled(v128.load(to, 16), scale, v1), 16);
  v128.store(to, addScaled(v128.load(to, 32), scale, v2), 32);
  v128.store(to, addScaled(v128.load(to, 48), scale, v3), 48);
}

/** Adds the sixteen values at `from` to three rows, one after the other, as they may be the same. */
function spreadSixteen(
  from: usize,
  ofA: v128,
  a: usize,
  ofB: v128,
  b: usize,
  ofC: v128,
  c: usize,
): void {
  const v0 = v128.load(from);
  const v1 = v128.load(from, 16);
  const v2 = v128.load(from, 32);
  const v3 = v128.load(from, 48);
  inline.always(addGiven(a, ofA, v0, v1, v2, v3));
  inline.always(addGiven(b, ofB, v0, v1, v2, v3));
  inline.always(addGiven(c, ofC, v0, v1, v2, v3));
}

/** The transpose of `sumRows`, in the same tiles. */
export function spreadRows(
  out: usize,
  outRows: usize,
  offsets: usize,
  groups: i32,
  weights: usize,
  vectors: usize,
  vectorRows: usize,
  width: usize,
): void {
  const rowBytes = width << 2;
  for (let group = 0; group < groups; group++) {
    const end = load<i32>(offsets + (usize(group) << 2), 4);
    const vector = rowAddress(vectors, vectorRows, group, rowBytes);
    const stop = vector + rowBytes;
    for (let j = load<i32>(offsets + (usize(group) << 2)); j < end; j += 3) {
      const ofA = weightAt(weights, j, end);
      const ofB = weightAt(weights, j + 1, end);
      const ofC = weightAt(weights, j + 2, end);
      let a = rowAddress(out, outRows, j, rowBytes);
      let b = rowAddress(out, outRows, min(j + 1, end - 1), rowBytes);
      let c = rowAddress(out, outRows, min(j + 2, end - 1), rowBytes);
      let from = vector;
      for (; stop - from >= 128; from += 128, a += 128, b += 128, c += 128) {
        inline.always(spreadSixteen(from, ofA, a, ofB, b, ofC, c));
        inline.always(spreadSixteen(from + 64, ofA, a + 64, ofB, b + 64, ofC, c + 64));
      }
      for (; stop - from >= 16; from += 16, a += 16, b += 16, c += 16) {
        const values = v128.load(from);
        v128.store(a, addScaled(v128.load(a), ofA, values));
        v128.store(b, addScaled(v128.load(b), ofB, values));
        v128.store(c, addScaled(v128.load(c), ofC, values));
      }
      for (; from < stop; from += 4, a += 4, b += 4, c += 4) {
        const value = v128.load32_zero(from);
        v128.store32_lane(a, addScaled(v128.load32_zero(a), ofA, value), 0);
        v128.store32_lane(b, addScaled(v128.load32_zero(b), ofB, value), 0);
        v128.store32_lane(c, addScaled(v128.load32_zero(c), ofC, value), 0);
      }
    }
  }
}
