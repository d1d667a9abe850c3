/** The address of the `position`th listed row. A list at address 0 stands for 0, 1, 2, … */
export function rowAddress(table: usize, list: usize, position: i32, rowBytes: usize): usize {
  return table + usize(list ? load<i32>(list + (usize(position) << 2)) : position) * rowBytes;
}

export function addRows(
  out: usize,
  outRows: usize,
  table: usize,
  rows: usize,
  count: i32,
  width: usize,
  commonScale: f32,
  rowScales: usize,
): void {
  const rowBytes = width << 2;
  for (let i = 0; i < count; i++) {
    const scale = rowScales ? load<f32>(rowScales + (usize(i) << 2)) : commonScale;
    const scales = f32x4.splat(scale);
    const to = rowAddress(out, outRows, i, rowBytes);
    const from = rowAddress(table, rows, i, rowBytes);
    let at: usize = 0;
    for (; at + 64 <= rowBytes; at += 64) {
      const a = to + at;
      const b = from + at;
      v128.store(a, f32x4.add(v128.load(a), f32x4.mul(scales, v128.load(b))));
      v128.store(a, f32x4.add(v128.load(a, 16), f32x4.mul(scales, v128.load(b, 16))), 16);
      v128.store(a, f32x4.add(v128.load(a, 32), f32x4.mul(scales, v128.load(b, 32))), 32);
      v128.store(a, f32x4.add(v128.load(a, 48), f32x4.mul(scales, v128.load(b, 48))), 48);
    }
    for (; at + 16 <= rowBytes; at += 16) {
      v128.store(to + at, f32x4.add(v128.load(to + at), f32x4.mul(scales, v128.load(from + at))));
    }
    for (; at < rowBytes; at += 4) {
      store<f32>(to + at, load<f32>(to + at) + scale * load<f32>(from + at));
    }
  }
}

/** WebAssembly has no prefetch. These loads wait on nothing, so their cache misses overlap. */
export function readAhead(table: usize, rows: usize, count: i32, width: usize): i32 {
  const rowBytes = width << 2;
  let bits = 0;
  for (let i = 0; i < count; i++) {
    const row = rowAddress(table, rows, i, rowBytes);
    for (let at: usize = 0; at < rowBytes; at += 64) bits |= load<i32>(row + at);
  }
  return bits;
}

export function clear(at: usize, bytes: usize): void {
  memory.fill(at, 0, bytes);
}
