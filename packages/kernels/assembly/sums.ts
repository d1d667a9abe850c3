import { rowAddress } from './rows';

/** Adds listed rows `first` to `end` − 1, each times its weight, to the row at `out`. */
function addWeighted(
  out: usize,
  weights: usize,
  table: usize,
  rows: usize,
  first: i32,
  end: i32,
  rowBytes: usize,
): void {
  let at: usize = 0;
  // Eight running sums stay in registers while the rows stream past.
  for (; at + 128 <= rowBytes; at += 128) {
    const to = out + at;
    let s0 = v128.load(to);
    let s1 = v128.load(to, 16);
    let s2 = v128.load(to, 32);
    let s3 = v128.load(to, 48);
    let s4 = v128.load(to, 64);
    let s5 = v128.load(to, 80);
    let s6 = v128.load(to, 96);
    let s7 = v128.load(to, 112);
    for (let j = first, weight = weights; j < end; j++, weight += 4) {
      const scale = v128.load32_splat(weight);
      const from = rowAddress(table + at, rows, j, rowBytes);
      // Always true. In one block, V8 would load all eight parts first and run out of registers.
      if (from) {
        s0 = f32x4.add(s0, f32x4.mul(scale, v128.load(from)));
        s1 = f32x4.add(s1, f32x4.mul(scale, v128.load(from, 16)));
        s2 = f32x4.add(s2, f32x4.mul(scale, v128.load(from, 32)));
        s3 = f32x4.add(s3, f32x4.mul(scale, v128.load(from, 48)));
      }
      s4 = f32x4.add(s4, f32x4.mul(scale, v128.load(from, 64)));
      s5 = f32x4.add(s5, f32x4.mul(scale, v128.load(from, 80)));
      s6 = f32x4.add(s6, f32x4.mul(scale, v128.load(from, 96)));
      s7 = f32x4.add(s7, f32x4.mul(scale, v128.load(from, 112)));
    }
    v128.store(to, s0);
    v128.store(to, s1, 16);
    v128.store(to, s2, 32);
    v128.store(to, s3, 48);
    v128.store(to, s4, 64);
    v128.store(to, s5, 80);
    v128.store(to, s6, 96);
    v128.store(to, s7, 112);
  }
  for (; at + 16 <= rowBytes; at += 16) {
    let sums = v128.load(out + at);
    for (let j = first, weight = weights; j < end; j++, weight += 4) {
      const values = v128.load(rowAddress(table + at, rows, j, rowBytes));
      sums = f32x4.add(sums, f32x4.mul(v128.load32_splat(weight), values));
    }
    v128.store(out + at, sums);
  }
  for (; at < rowBytes; at += 4) {
    let sum = load<f32>(out + at);
    for (let j = first, weight = weights; j < end; j++, weight += 4) {
      sum += load<f32>(weight) * load<f32>(rowAddress(table + at, rows, j, rowBytes));
    }
    store<f32>(out + at, sum);
  }
}

export function sumRows(
  out: usize,
  offsets: usize,
  firstGroup: i32,
  endGroup: i32,
  weights: usize,
  table: usize,
  rows: usize,
  width: usize,
  outRows: usize,
): void {
  const rowBytes = width << 2;
  for (let group = firstGroup; group < endGroup; group++) {
    const first = load<i32>(offsets + (usize(group) << 2));
    const end = load<i32>(offsets + (usize(group) << 2), 4);
    const to = rowAddress(out, outRows, group, rowBytes);
    inline.always(
      addWeighted(to, weights + (usize(first) << 2), table, rows, first, end, rowBytes),
    );
  }
}
