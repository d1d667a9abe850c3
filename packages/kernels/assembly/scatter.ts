import { addRows, rowAddress } from './rows';

function copyRow(to: usize, from: usize, rowBytes: usize): void {
  let at: usize = 0;
  for (; at + 16 <= rowBytes; at += 16) v128.store(to + at, v128.load(from + at));
  for (; at < rowBytes; at += 4) store<i32>(to + at, load<i32>(from + at));
}

/** Writes the output's rows from `first` to `end` − 1 alone, so threads can share the work. */
export function scatterRows(
  out: usize,
  to: usize,
  table: usize,
  from: usize,
  weights: usize,
  count: i32,
  width: usize,
  add: bool,
  first: i32,
  end: i32,
): void {
  const rowBytes = width << 2;
  const last = to ? count : end;
  for (let i = to ? 0 : first; i < last; i++) {
    const row = to ? load<i32>(to + (usize(i) << 2)) : i;
    if (u32(row - first) >= u32(end - first)) continue;
    const target = out + usize(row) * rowBytes;
    const source = rowAddress(table, from, i, rowBytes);
    const weight: f32 = weights ? load<f32>(weights + (usize(i) << 2)) : 1;
    if (add) inline.always(addRows(target, 0, source, 0, 1, width, weight, 0));
    else copyRow(target, source, rowBytes);
  }
}
