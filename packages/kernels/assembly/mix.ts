import { rowAddress } from './rows';

/** Adds four rows into two at a time, with the eight weights in registers. Tiles of zeros are skipped. */
export function mixRows(
  out: usize,
  outRows: usize,
  outCount: i32,
  weights: usize,
  transposed: bool,
  table: usize,
  rows: usize,
  count: i32,
  width: usize,
): void {
  const rowBytes = width << 2;
  const vectorBytes = rowBytes & ~15;
  const across: usize = transposed ? usize(outCount) << 2 : 4;
  const down: usize = transposed ? 4 : usize(count) << 2;
  for (let i = 0; i < outCount; i += 2) {
    const paired = i + 1 < outCount;
    const a = rowAddress(out, outRows, i, rowBytes);
    const b = paired ? rowAddress(out, outRows, i + 1, rowBytes) : a;
    for (let j = 0; j < count; j += 4) {
      const ofA = weights + usize(i) * down + usize(j) * across;
      const ofB = ofA + down;
      const left = count - j;
      const none = f32x4.splat(0);
      const a0 = v128.load32_splat(ofA);
      const a1 = left > 1 ? v128.load32_splat(ofA + across) : none;
      const a2 = left > 2 ? v128.load32_splat(ofA + 2 * across) : none;
      const a3 = left > 3 ? v128.load32_splat(ofA + 3 * across) : none;
      const b0 = paired ? v128.load32_splat(ofB) : none;
      const b1 = paired && left > 1 ? v128.load32_splat(ofB + across) : none;
      const b2 = paired && left > 2 ? v128.load32_splat(ofB + 2 * across) : none;
      const b3 = paired && left > 3 ? v128.load32_splat(ofB + 3 * across) : none;
      const anyOfA = v128.or(v128.or(a0, a1), v128.or(a2, a3));
      if (!v128.any_true(v128.or(anyOfA, v128.or(v128.or(b0, b1), v128.or(b2, b3))))) continue;
      const r0 = rowAddress(table, rows, j, rowBytes);
      const r1 = rowAddress(table, rows, min(j + 1, count - 1), rowBytes);
      const r2 = rowAddress(table, rows, min(j + 2, count - 1), rowBytes);
      const r3 = rowAddress(table, rows, min(j + 3, count - 1), rowBytes);
      let at: usize = 0;
      for (; at < vectorBytes; at += 16) {
        const v0 = v128.load(r0 + at);
        const v1 = v128.load(r1 + at);
        let toA = f32x4.add(f32x4.mul(a0, v0), f32x4.mul(a1, v1));
        let toB = f32x4.add(f32x4.mul(b0, v0), f32x4.mul(b1, v1));
        const v2 = v128.load(r2 + at);
        const v3 = v128.load(r3 + at);
        toA = f32x4.add(toA, f32x4.add(f32x4.mul(a2, v2), f32x4.mul(a3, v3)));
        toB = f32x4.add(toB, f32x4.add(f32x4.mul(b2, v2), f32x4.mul(b3, v3)));
        // One after the other, as the two may be the same row.
        v128.store(a + at, f32x4.add(v128.load(a + at), toA));
        v128.store(b + at, f32x4.add(v128.load(b + at), toB));
      }
      for (; at < rowBytes; at += 4) {
        const values = f32x4(
          load<f32>(r0 + at),
          load<f32>(r1 + at),
          load<f32>(r2 + at),
          load<f32>(r3 + at),
        );
        store<f32>(a + at, load<f32>(a + at) + weighLanes(values, a0, a1, a2, a3));
        store<f32>(b + at, load<f32>(b + at) + weighLanes(values, b0, b1, b2, b3));
      }
    }
  }
}

function weighLanes(values: v128, w0: v128, w1: v128, w2: v128, w3: v128): f32 {
  return (
    f32x4.extract_lane(f32x4.mul(values, w0), 0) +
    f32x4.extract_lane(f32x4.mul(values, w1), 1) +
    f32x4.extract_lane(f32x4.mul(values, w2), 2) +
    f32x4.extract_lane(f32x4.mul(values, w3), 3)
  );
}
