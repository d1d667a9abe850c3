/** The address of the `position`th listed row. A list at address 0 stands for 0, 1, 2, … */
export function rowAddress(table: usize, list: usize, position: i32, rowBytes: usize): usize {
  return table + usize(list ? load<i32>(list + (usize(position) << 2)) : position) * rowBytes;
}

/** The `position`th weight in all lanes, or zeros from `end` on. */
export function weightAt(weights: usize, position: i32, end: i32): v128 {
  return f32x4.splat(position < end ? load<f32>(weights + (usize(position) << 2)) : 0);
}

export function addScaled(base: v128, scale: v128, values: v128): v128 {
  return f32x4.add(base, f32x4.mul(scale, values));
}

function addSixteen(to: usize, scale: v128, from: usize): void {
  v128.store(to, addScaled(v128.load(to), scale, v128.load(from)));
  v128.store(to, addScaled(v128.load(to, 16), scale, v128.load(from, 16)), 16);
  v128.store(to, addScaled(v128.load(to, 32), scale, v128.load(from, 32)), 32);
  v128.store(to, addScaled(v128.load(to, 48), scale, v128.load(from, 48)), 48);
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
    let to = rowAddress(out, outRows, i, rowBytes);
    let from = rowAddress(table, rows, i, rowBytes);
    const stop = to + rowBytes;
    for (; stop - to >= 128; to += 128, from += 128) {
      inline.always(addSixteen(to, scales, from));
      inline.always(addSixteen(to + 64, scales, from + 64));
    }
    for (; stop - to >= 16; to += 16, from += 16) {
      v128.store(to, addScaled(v128.load(to), scales, v128.load(from)));
    }
    for (; to < stop; to += 4, from += 4) store<f32>(to, load<f32>(to) + scale * load<f32>(from));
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
