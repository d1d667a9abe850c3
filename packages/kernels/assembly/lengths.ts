import { addRows, rowAddress } from './rows';

function addSquares(sums: v128, values: v128): v128 {
  return f32x4.add(sums, f32x4.mul(values, values));
}

function squareOf(row: usize, rowBytes: usize): f32 {
  let s0 = f32x4.splat(0);
  let s1 = s0;
  let s2 = s0;
  let s3 = s0;
  let at = row;
  const end = row + rowBytes;
  for (; at + 64 <= end; at += 64) {
    s0 = addSquares(s0, v128.load(at));
    s1 = addSquares(s1, v128.load(at, 16));
    s2 = addSquares(s2, v128.load(at, 32));
    s3 = addSquares(s3, v128.load(at, 48));
  }
  for (; at + 16 <= end; at += 16) s0 = addSquares(s0, v128.load(at));
  for (; at < end; at += 4) s1 = addSquares(s1, v128.load32_zero(at));
  s0 = f32x4.add(f32x4.add(s0, s1), f32x4.add(s2, s3));
  s0 = f32x4.add(s0, f32x4.shuffle(s0, s0, 2, 3, 0, 1));
  return f32x4.extract_lane(s0, 0) + f32x4.extract_lane(s0, 1);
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
