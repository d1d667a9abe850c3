// Products that skip what a rectifier has zeroed.
import { sumLanes } from './dots';
import { storeLanes } from './lanes';

const PANEL_COLUMNS = 20;
const PANEL_BYTES: usize = 80;
/** So many rows pass over a panel while it is in the first-level cache. */
const LISTED_ROWS = 64;

/** Lists a line's positive values, each after the offset of its row in a panel. Returns the list's end. */
function listPositive(list: usize, from: usize, stepBytes: usize, count: i32, unit: usize): usize {
  const end = usize(count) * unit;
  for (let offset: usize = 0; offset < end; offset += unit, from += stepBytes) {
    const value = load<f32>(from);
    store<usize>(list, offset);
    store<f32>(list, value, 4);
    // The signs are random, so a branch would be mispredicted half of the time. NaN is kept.
    list += usize(!(value <= 0)) << 3;
  }
  return list;
}

function packPanels(to: usize, from: usize, innerStep: usize, inner: i32, columns: i32): void {
  const panelBytes = usize(inner) * PANEL_BYTES;
  for (let step = 0; step < inner; step++, to += PANEL_BYTES, from += innerStep) {
    for (let j = 0, panel = to; j < columns; panel += panelBytes) {
      for (let at: usize = 0; at < PANEL_BYTES && j < columns; at += 16, j += 4) {
        v128.store(panel + at, v128.load(from + (usize(j) << 2)));
      }
    }
  }
}

function writeLanes(out: usize, base: usize, at: usize, sums: v128, columns: i32): void {
  const left = columns - i32(at >> 2);
  if (left <= 0) return;
  inline.always(storeLanes(out + at, base ? f32x4.add(sums, v128.load(base + at)) : sums, left));
}

/** One row's listed values times a panel. A wider panel would spill registers. */
function sumListed(
  out: usize,
  base: usize,
  list: usize,
  end: usize,
  panel: usize,
  columns: i32,
): void {
  let s0 = f32x4.splat(0);
  let s1 = s0;
  let s2 = s0;
  let s3 = s0;
  let s4 = s0;
  for (; list < end; list += 8) {
    let row = panel + load<usize>(list);
    let factor = v128.load32_splat(list, 4);
    s0 = f32x4.add(s0, f32x4.mul(factor, v128.load(row)));
    s1 = f32x4.add(s1, f32x4.mul(factor, v128.load(row, 16)));
    s2 = f32x4.add(s2, f32x4.mul(factor, v128.load(row, 32)));
    s3 = f32x4.add(s3, f32x4.mul(factor, v128.load(row, 48)));
    s4 = f32x4.add(s4, f32x4.mul(factor, v128.load(row, 64)));
    list += 8;
    if (list >= end) break;
    row = panel + load<usize>(list);
    factor = v128.load32_splat(list, 4);
    s0 = f32x4.add(s0, f32x4.mul(factor, v128.load(row)));
    s1 = f32x4.add(s1, f32x4.mul(factor, v128.load(row, 16)));
    s2 = f32x4.add(s2, f32x4.mul(factor, v128.load(row, 32)));
    s3 = f32x4.add(s3, f32x4.mul(factor, v128.load(row, 48)));
    s4 = f32x4.add(s4, f32x4.mul(factor, v128.load(row, 64)));
  }
  inline.always(writeLanes(out, base, 0, s0, columns));
  inline.always(writeLanes(out, base, 16, s1, columns));
  inline.always(writeLanes(out, base, 32, s2, columns));
  inline.always(writeLanes(out, base, 48, s3, columns));
  inline.always(writeLanes(out, base, 64, s4, columns));
}

/** As `multiplyBlock`, for the positive values of `left` alone. `right` must be stored by rows. */
export function multiplyRectifiedBlock(
  out: usize,
  outRowStep: usize,
  left: usize,
  leftRowStep: usize,
  leftInnerStep: usize,
  right: usize,
  rightInnerStep: usize,
  _rightColumnStep: usize,
  rows: i32,
  inner: i32,
  columns: i32,
  base: usize,
  baseRowStep: usize,
  bounds: usize,
): void {
  const panels = bounds + 8 * LISTED_ROWS;
  const panelBytes = usize(inner) * PANEL_BYTES;
  const lists = panels + usize((columns + PANEL_COLUMNS - 1) / PANEL_COLUMNS) * panelBytes;
  packPanels(panels, right, rightInnerStep, inner, columns);
  store<usize>(bounds, lists);
  for (let first = 0; first < rows; first += LISTED_ROWS) {
    const count = usize(min(LISTED_ROWS, rows - first));
    for (let i: usize = 0, end = lists; i < count; i++) {
      const from = left + (usize(first) + i) * leftRowStep;
      end = listPositive(end, from, leftInnerStep, inner, PANEL_BYTES);
      store<usize>(bounds + (i << 2), end, 4);
    }
    for (let j = 0, panel = panels; j < columns; j += PANEL_COLUMNS, panel += panelBytes) {
      for (let i: usize = 0; i < count; i++) {
        sumListed(
          out + (usize(first) + i) * outRowStep + (usize(j) << 2),
          base ? base + (usize(first) + i) * baseRowStep + (usize(j) << 2) : 0,
          load<usize>(bounds + (i << 2)),
          load<usize>(bounds + (i << 2), 4),
          panel,
          columns - j,
        );
      }
    }
  }
}

/** Stores the dot products of `row` with four listed rows of `right`. Places past `last` repeat it. */
function dotListed(
  out: usize,
  row: usize,
  right: usize,
  list: usize,
  last: usize,
  width: usize,
): void {
  const at0 = load<usize>(list);
  const at1 = load<usize>(min(list + 8, last));
  const at2 = load<usize>(min(list + 16, last));
  const at3 = load<usize>(min(list + 24, last));
  let r0 = right + at0 * width;
  let r1 = right + at1 * width;
  let r2 = right + at2 * width;
  let r3 = right + at3 * width;
  let s0 = f32x4.splat(0);
  let s1 = s0;
  let s2 = s0;
  let s3 = s0;
  const end = row + (width << 2);
  for (const pairs = row + ((width << 2) & ~31); row < pairs; row += 32) {
    const low = v128.load(row);
    const high = v128.load(row, 16);
    s0 = f32x4.add(s0, inline.always(twoProducts(low, high, r0)));
    s1 = f32x4.add(s1, inline.always(twoProducts(low, high, r1)));
    s2 = f32x4.add(s2, inline.always(twoProducts(low, high, r2)));
    s3 = f32x4.add(s3, inline.always(twoProducts(low, high, r3)));
    r0 += 32;
    r1 += 32;
    r2 += 32;
    r3 += 32;
  }
  let sums = inline.always(sumLanes(s0, s1, s2, s3));
  for (let at: usize = 0; row + at < end; at += 4) {
    const others = f32x4(
      load<f32>(r0 + at),
      load<f32>(r1 + at),
      load<f32>(r2 + at),
      load<f32>(r3 + at),
    );
    sums = f32x4.add(sums, f32x4.mul(v128.load32_splat(row + at), others));
  }
  v128.store32_lane(out + at0, sums, 0);
  v128.store32_lane(out + at1, sums, 1);
  v128.store32_lane(out + at2, sums, 2);
  v128.store32_lane(out + at3, sums, 3);
}

function twoProducts(low: v128, high: v128, from: usize): v128 {
  return f32x4.add(f32x4.mul(low, v128.load(from)), f32x4.mul(high, v128.load(from, 16)));
}

/** Row i of `left` times row j of `right` where `mask`, laid out as `out`, is positive, and else 0. */
export function maskedDots(
  out: usize,
  mask: usize,
  rowStep: usize,
  left: usize,
  right: usize,
  rows: i32,
  width: usize,
  columns: i32,
  list: usize,
): void {
  for (let i = 0; i < rows; i++, out += rowStep, mask += rowStep, left += width << 2) {
    const end = listPositive(list, mask, 4, columns, 4);
    for (let j = 0; j < columns; j += 4) {
      inline.always(storeLanes(out + (usize(j) << 2), f32x4.splat(0), columns - j));
    }
    for (let at = list; at < end; at += 32) dotListed(out, left, right, at, end - 8, width);
  }
}
