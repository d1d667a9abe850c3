import { addRows, rowAddress } from './rows';

/** The transpose of `sumRows`. Eight parts of a vector stay in registers while its group streams past. */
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
    const first = load<i32>(offsets + (usize(group) << 2));
    const end = load<i32>(offsets + (usize(group) << 2), 4);
    const vector = rowAddress(vectors, vectorRows, group, rowBytes);
    let at: usize = 0;
    for (; at + 128 <= rowBytes; at += 128) {
      const from = vector + at;
      const v0 = v128.load(from);
      const v1 = v128.load(from, 16);
      const v2 = v128.load(from, 32);
      const v3 = v128.load(from, 48);
      const v4 = v128.load(from, 64);
      const v5 = v128.load(from, 80);
      const v6 = v128.load(from, 96);
      const v7 = v128.load(from, 112);
      for (let j = first; j < end; j++) {
        const scale = v128.load32_splat(weights + (usize(j) << 2));
        const to = rowAddress(out + at, outRows, j, rowBytes);
        v128.store(to, f32x4.add(v128.load(to), f32x4.mul(scale, v0)));
        v128.store(to, f32x4.add(v128.load(to, 16), f32x4.mul(scale, v1)), 16);
        v128.store(to, f32x4.add(v128.load(to, 32), f32x4.mul(scale, v2)), 32);
        v128.store(to, f32x4.add(v128.load(to, 48), f32x4.mul(scale, v3)), 48);
        v128.store(to, f32x4.add(v128.load(to, 64), f32x4.mul(scale, v4)), 64);
        v128.store(to, f32x4.add(v128.load(to, 80), f32x4.mul(scale, v5)), 80);
        v128.store(to, f32x4.add(v128.load(to, 96), f32x4.mul(scale, v6)), 96);
        v128.store(to, f32x4.add(v128.load(to, 112), f32x4.mul(scale, v7)), 112);
      }
    }
    for (let j = first; at < rowBytes && j < end; j++) {
      const to = rowAddress(out + at, outRows, j, rowBytes);
      const weight = load<f32>(weights + (usize(j) << 2));
      inline.always(addRows(to, 0, vector + at, 0, 1, (rowBytes - at) >> 2, weight, 0));
    }
  }
}
