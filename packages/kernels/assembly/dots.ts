import { storeLanes } from './lanes';
import { rowAddress } from './rows';

/** The sum of each argument's lanes. */
export function sumLanes(a: v128, b: v128, c: v128, d: v128): v128 {
  const ab = f32x4.add(f32x4.shuffle(a, b, 0, 4, 1, 5), f32x4.shuffle(a, b, 2, 6, 3, 7));
  const cd = f32x4.add(f32x4.shuffle(c, d, 0, 4, 1, 5), f32x4.shuffle(c, d, 2, 6, 3, 7));
  return f32x4.add(f32x4.shuffle(ab, cd, 0, 1, 4, 5), f32x4.shuffle(ab, cd, 2, 3, 6, 7));
}

function gatherLanes(a: usize, b: usize, c: usize, d: usize): v128 {
  return f32x4(load<f32>(a), load<f32>(b), load<f32>(c), load<f32>(d));
}

/** Works in tiles of 2 × 4 products. A tile that overhangs repeats the last row. */
export function dotRows(
  out: usize,
  left: usize,
  leftRows: usize,
  leftCount: i32,
  right: usize,
  rightRows: usize,
  rightCount: i32,
  width: usize,
): void {
  const rowBytes = width << 2;
  const vectorBytes = rowBytes & ~15;
  for (let i = 0; i < leftCount; i += 2) {
    const a = rowAddress(left, leftRows, i, rowBytes);
    const b = rowAddress(left, leftRows, min(i + 1, leftCount - 1), rowBytes);
    for (let j = 0; j < rightCount; j += 4) {
      const r0 = rowAddress(right, rightRows, j, rowBytes);
      const r1 = rowAddress(right, rightRows, min(j + 1, rightCount - 1), rowBytes);
      const r2 = rowAddress(right, rightRows, min(j + 2, rightCount - 1), rowBytes);
      const r3 = rowAddress(right, rightRows, min(j + 3, rightCount - 1), rowBytes);
      let a0 = f32x4.splat(0);
      let a1 = a0;
      let a2 = a0;
      let a3 = a0;
      let b0 = a0;
      let b1 = a0;
      let b2 = a0;
      let b3 = a0;
      let at: usize = 0;
      for (; at < vectorBytes; at += 16) {
        const fromA = v128.load(a + at);
        const fromB = v128.load(b + at);
        let other = v128.load(r0 + at);
        a0 = f32x4.add(a0, f32x4.mul(fromA, other));
        b0 = f32x4.add(b0, f32x4.mul(fromB, other));
        other = v128.load(r1 + at);
        a1 = f32x4.add(a1, f32x4.mul(fromA, other));
        b1 = f32x4.add(b1, f32x4.mul(fromB, other));
        other = v128.load(r2 + at);
        a2 = f32x4.add(a2, f32x4.mul(fromA, other));
        b2 = f32x4.add(b2, f32x4.mul(fromB, other));
        other = v128.load(r3 + at);
        a3 = f32x4.add(a3, f32x4.mul(fromA, other));
        b3 = f32x4.add(b3, f32x4.mul(fromB, other));
      }
      let ofA = sumLanes(a0, a1, a2, a3);
      let ofB = sumLanes(b0, b1, b2, b3);
      for (; at < rowBytes; at += 4) {
        const others = gatherLanes(r0 + at, r1 + at, r2 + at, r3 + at);
        ofA = f32x4.add(ofA, f32x4.mul(v128.load32_splat(a + at), others));
        ofB = f32x4.add(ofB, f32x4.mul(v128.load32_splat(b + at), others));
      }
      const to = out + (usize(i * rightCount + j) << 2);
      storeLanes(to, ofA, rightCount - j);
      if (i + 1 < leftCount) storeLanes(to + (usize(rightCount) << 2), ofB, rightCount - j);
    }
  }
}

export function pairedDots(
  out: usize,
  left: usize,
  leftRows: usize,
  right: usize,
  rightRows: usize,
  count: i32,
  width: usize,
): void {
  const rowBytes = width << 2;
  for (let i = 0; i < count; i++) {
    const a = rowAddress(left, leftRows, i, rowBytes);
    const b = rowAddress(right, rightRows, i, rowBytes);
    let s0 = f32x4.splat(0);
    let s1 = s0;
    let s2 = s0;
    let s3 = s0;
    let at: usize = 0;
    for (; at + 64 <= rowBytes; at += 64) {
      s0 = f32x4.add(s0, f32x4.mul(v128.load(a + at), v128.load(b + at)));
      s1 = f32x4.add(s1, f32x4.mul(v128.load(a + at, 16), v128.load(b + at, 16)));
      s2 = f32x4.add(s2, f32x4.mul(v128.load(a + at, 32), v128.load(b + at, 32)));
      s3 = f32x4.add(s3, f32x4.mul(v128.load(a + at, 48), v128.load(b + at, 48)));
    }
    for (; at + 16 <= rowBytes; at += 16) {
      s0 = f32x4.add(s0, f32x4.mul(v128.load(a + at), v128.load(b + at)));
    }
    s0 = f32x4.add(f32x4.add(s0, s1), f32x4.add(s2, s3));
    s0 = f32x4.add(s0, f32x4.shuffle(s0, s0, 2, 3, 0, 1));
    let sum = f32x4.extract_lane(s0, 0) + f32x4.extract_lane(s0, 1);
    for (; at < rowBytes; at += 4) sum += load<f32>(a + at) * load<f32>(b + at);
    store<f32>(out + (usize(i) << 2), sum);
  }
}

/** Works on three of a group's rows at a time. A tile that overhangs repeats the last row. */
export function groupDots(
  out: usize,
  offsets: usize,
  groups: i32,
  vectors: usize,
  vectorRows: usize,
  table: usize,
  rows: usize,
  width: usize,
): void {
  const rowBytes = width << 2;
  for (let group = 0; group < groups; group++) {
    const end = load<i32>(offsets + (usize(group) << 2), 4);
    const vector = rowAddress(vectors, vectorRows, group, rowBytes);
    const stop = vector + rowBytes;
    for (let j = load<i32>(offsets + (usize(group) << 2)); j < end; j += 3) {
      let a = rowAddress(table, rows, j, rowBytes);
      let b = rowAddress(table, rows, min(j + 1, end - 1), rowBytes);
      let c = rowAddress(table, rows, min(j + 2, end - 1), rowBytes);
      let ofA = f32x4.splat(0);
      let ofB = ofA;
      let ofC = ofA;
      let from = vector;
      for (; stop - from >= 64; from += 64, a += 64, b += 64, c += 64) {
        const v0 = v128.load(from);
        const v1 = v128.load(from, 16);
        const v2 = v128.load(from, 32);
        const v3 = v128.load(from, 48);
        ofA = f32x4.add(ofA, inline.always(timesSixteen(a, v0, v1, v2, v3)));
        ofB = f32x4.add(ofB, inline.always(timesSixteen(b, v0, v1, v2, v3)));
        ofC = f32x4.add(ofC, inline.always(timesSixteen(c, v0, v1, v2, v3)));
      }
      for (; stop - from >= 16; from += 16, a += 16, b += 16, c += 16) {
        const values = v128.load(from);
        ofA = f32x4.add(ofA, f32x4.mul(values, v128.load(a)));
        ofB = f32x4.add(ofB, f32x4.mul(values, v128.load(b)));
        ofC = f32x4.add(ofC, f32x4.mul(values, v128.load(c)));
      }
      let dots = inline.always(sumLanes(ofA, ofB, ofC, ofC));
      for (; from < stop; from += 4, a += 4, b += 4, c += 4) {
        const others = inline.always(gatherLanes(a, b, c, c));
        dots = f32x4.add(dots, f32x4.mul(v128.load32_splat(from), others));
      }
      inline.always(storeLanes(out + (usize(j) << 2), dots, min(end - j, 3)));
    }
  }
}

/** The products of the sixteen values at `from` with those given, summed into four lanes. */
function timesSixteen(from: usize, v0: v128, v1: v128, v2: v128, v3: v128): v128 {
  return f32x4.add(
    f32x4.add(f32x4.mul(v0, v128.load(from)), f32x4.mul(v1, v128.load(from, 16))),
    f32x4.add(f32x4.mul(v2, v128.load(from, 32)), f32x4.mul(v3, v128.load(from, 48))),
  );
}
