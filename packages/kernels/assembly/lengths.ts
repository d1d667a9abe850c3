import { addRows, addScaled, rowAddress } from './rows';

function dotOf(left: usize, right: usize, rowBytes: usize): f32 {
  let s0 = f32x4.splat(0);
  let s1 = s0;
  let s2 = s0;
  let s3 = s0;
  let at: usize = 0;
  for (; at + 64 <= rowBytes; at += 64) {
    s0 = addScaled(s0, v128.load(left + at), v128.load(right + at));
    s1 = addScaled(s1, v128.load(left + at, 16), v128.load(right + at, 16));
    s2 = addScaled(s2, v128.load(left + at, 32), v128.load(right + at, 32));
    s3 = addScaled(s3, v128.load(left + at, 48), v128.load(right + at, 48));
  }
  for (; at + 16 <= rowBytes; at += 16) {
    s0 = addScaled(s0, v128.load(left + at), v128.load(right + at));
  }
  for (; at < rowBytes; at += 4) {
    s1 = addScaled(s1, v128.load32_zero(left + at), v128.load32_zero(right + at));
  }
  s0 = f32x4.add(f32x4.add(s0, s1), f32x4.add(s2, s3));
  s0 = f32x4.add(s0, f32x4.shuffle(s0, s0, 2, 3, 0, 1));
  return f32x4.extract_lane(s0, 0) + f32x4.extract_lane(s0, 1);
}

function squareOf(row: usize, rowBytes: usize): f32 {
  return inline.always(dotOf(row, row, rowBytes));
}

export function squareRows(out: usize, table: usize, rows: usize, count: i32, width: usize): void {
  const rowBytes = width << 2;
  for (let i = 0; i < count; i++) {
    const square = inline.always(squareOf(rowAddress(table, rows, i, rowBytes), rowBytes));
    store<f32>(out + (usize(i) << 2), square);
  }
}

export function addClippedRows(
  out: usize,
  outRows: usize,
  table: usize,
  rows: usize,
  count: i32,
  width: usize,
  scale: f32,
  longest: f32,
): void {
  const rowBytes = width << 2;
  for (let i = 0; i < count; i++) {
    const from = rowAddress(table, rows, i, rowBytes);
    const square = inline.always(squareOf(from, rowBytes));
    let rowScale = scale;
    if (square > longest * longest) rowScale *= longest / sqrt(square);
    inline.always(
      addRows(rowAddress(out, outRows, i, rowBytes), 0, from, 0, 1, width, rowScale, 0),
    );
  }
}

/** Scales rows to length 1, and keeps each factor. Zeros stay so. */
export function unitRows(out: usize, scales: usize, table: usize, count: i32, width: usize): void {
  const rowBytes = width << 2;
  for (let i = 0; i < count; i++, out += rowBytes, table += rowBytes, scales += 4) {
    const scale: f32 = 1 / sqrt(max<f32>(inline.always(squareOf(table, rowBytes)), 1e-24));
    store<f32>(scales, scale);
    const factors = f32x4.splat(scale);
    let at: usize = 0;
    for (; at + 16 <= rowBytes; at += 16) {
      v128.store(out + at, f32x4.mul(factors, v128.load(table + at)));
    }
    for (; at < rowBytes; at += 4) store<f32>(out + at, scale * load<f32>(table + at));
  }
}

/** Takes from each row its part along its row of `units`, and scales the rest. */
export function rejectRows(
  out: usize,
  scales: usize,
  table: usize,
  units: usize,
  count: i32,
  width: usize,
  add: bool,
): void {
  const rowBytes = width << 2;
  for (let i = 0; i < count; i++, out += rowBytes, table += rowBytes, units += rowBytes) {
    const along = inline.always(dotOf(table, units, rowBytes));
    const scale = load<f32>(scales + (usize(i) << 2));
    const alongs = f32x4.splat(-along);
    const factors = f32x4.splat(scale);
    let at: usize = 0;
    for (; at + 16 <= rowBytes; at += 16) {
      const rest = f32x4.mul(
        factors,
        addScaled(v128.load(table + at), alongs, v128.load(units + at)),
      );
      v128.store(out + at, add ? f32x4.add(v128.load(out + at), rest) : rest);
    }
    for (; at < rowBytes; at += 4) {
      const rest = scale * (load<f32>(table + at) - along * load<f32>(units + at));
      store<f32>(out + at, add ? load<f32>(out + at) + rest : rest);
    }
  }
}
