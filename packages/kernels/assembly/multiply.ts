import { storeLanes } from './lanes';

const TILE_ROWS = 4;
const TILE_COLUMNS = 8;
const MOST_UNPACKED_ROWS = 16;

/** Puts four lines side by side, `packedStep` bytes a step. Lines past `present` repeat the last. */
function packFour(
  to: usize,
  packedStep: usize,
  from: usize,
  lineBytes: usize,
  stepBytes: usize,
  present: i32,
  depth: i32,
): void {
  if (lineBytes === 4 && present >= 4) {
    for (let step = 0; step < depth; step++, to += packedStep, from += stepBytes) {
      v128.store(to, v128.load(from));
    }
    return;
  }
  const second = usize(min(1, present - 1)) * lineBytes;
  const third = usize(min(2, present - 1)) * lineBytes;
  const fourth = usize(min(3, present - 1)) * lineBytes;
  let step = 0;
  for (; stepBytes === 4 && step + 4 <= depth; step += 4, to += 4 * packedStep, from += 16) {
    const a = v128.load(from);
    const b = v128.load(from + second);
    const c = v128.load(from + third);
    const d = v128.load(from + fourth);
    const abLow = f32x4.shuffle(a, b, 0, 4, 1, 5);
    const cdLow = f32x4.shuffle(c, d, 0, 4, 1, 5);
    const abHigh = f32x4.shuffle(a, b, 2, 6, 3, 7);
    const cdHigh = f32x4.shuffle(c, d, 2, 6, 3, 7);
    v128.store(to, f32x4.shuffle(abLow, cdLow, 0, 1, 4, 5));
    v128.store(to + packedStep, f32x4.shuffle(abLow, cdLow, 2, 3, 6, 7));
    v128.store(to + 2 * packedStep, f32x4.shuffle(abHigh, cdHigh, 0, 1, 4, 5));
    v128.store(to + 3 * packedStep, f32x4.shuffle(abHigh, cdHigh, 2, 3, 6, 7));
  }
  for (; step < depth; step++, to += packedStep, from += stepBytes) {
    store<f32>(to, load<f32>(from));
    store<f32>(to, load<f32>(from + second), 4);
    store<f32>(to, load<f32>(from + third), 8);
    store<f32>(to, load<f32>(from + fourth), 12);
  }
}

/** Writes `columns` values of a tile's row, plus those at `base` unless that is 0. */
function writeTileRow(out: usize, base: usize, low: v128, high: v128, columns: i32): void {
  if (base) {
    low = f32x4.add(low, v128.load(base));
    high = f32x4.add(high, v128.load(base, 16));
  }
  inline.always(storeLanes(out, low, columns));
  if (columns > 4) inline.always(storeLanes(out + 16, high, columns - 4));
}

/**
 * One block of a matrix product, in 4 × 8 tiles: larger ones spill registers. Steps are in bytes.
 * The rows at `base` are added to it; they may be the output's own, or one row with a step of 0.
 */
export function multiplyBlock(
  out: usize,
  outRowStep: usize,
  left: usize,
  leftRowStep: usize,
  leftInnerStep: usize,
  right: usize,
  rightInnerStep: usize,
  rightColumnStep: usize,
  rows: i32,
  inner: i32,
  columns: i32,
  base: usize,
  baseRowStep: usize,
  packedLeft: usize,
): void {
  const packedRight = packedLeft + usize(inner) * TILE_ROWS * 4;
  // Packing would not pay for itself over a few rows.
  const inPlace = rightColumnStep === 4 && rows <= MOST_UNPACKED_ROWS;
  if (!inPlace) packRight(packedRight, right, rightInnerStep, rightColumnStep, inner, columns);
  const panels = inPlace ? right : packedRight;
  const panelStep: usize = inPlace ? rightInnerStep : 32;
  const columnBytes: usize = inPlace ? 4 : usize(inner) << 2;
  for (let i = 0; i < rows; i += TILE_ROWS) {
    const from = left + usize(i) * leftRowStep;
    packFour(packedLeft, 16, from, leftRowStep, leftInnerStep, rows - i, inner);
    for (let j = 0; j < columns; j += TILE_COLUMNS) {
      const to = out + usize(i) * outRowStep + (usize(j) << 2);
      const added = base ? base + usize(i) * baseRowStep + (usize(j) << 2) : 0;
      const panel = panels + usize(j) * columnBytes;
      multiplyTile(
        to,
        outRowStep,
        added,
        baseRowStep,
        packedLeft,
        packedRight,
        panel,
        panelStep,
        rows - i,
        columns - j,
      );
    }
  }
}

/** Packs panels of eight columns, reading along whichever way the matrix is stored. */
function packRight(
  to: usize,
  from: usize,
  innerStep: usize,
  columnStep: usize,
  inner: i32,
  columns: i32,
): void {
  const panelBytes = usize(inner) << 5;
  if (columnStep !== 4) {
    for (let j = 0; j < columns; j += 4) {
      const half = to + usize(j >> 3) * panelBytes + (usize(j & 4) << 2);
      packFour(half, 32, from + usize(j) * columnStep, columnStep, innerStep, columns - j, inner);
    }
    return;
  }
  for (let step = 0; step < inner; step++, to += 32, from += innerStep) {
    const end = from + (usize(columns) << 2);
    for (let at = from, panel = to; at < end; at += 32, panel += panelBytes) {
      v128.store(panel, v128.load(at));
      v128.store(panel, v128.load(at, 16), 16);
    }
  }
}

function multiplyTile(
  out: usize,
  outRowStep: usize,
  base: usize,
  baseRowStep: usize,
  left: usize,
  leftEnd: usize,
  right: usize,
  rightStep: usize,
  rows: i32,
  columns: i32,
): void {
  let low0 = f32x4.splat(0);
  let low1 = low0;
  let low2 = low0;
  let low3 = low0;
  let high0 = low0;
  let high1 = low0;
  let high2 = low0;
  let high3 = low0;
  for (let at = left, panel = right; at < leftEnd; at += 16, panel += rightStep) {
    let low = v128.load(panel);
    let high = v128.load(panel, 16);
    let factor = v128.load32_splat(at);
    low0 = f32x4.add(low0, f32x4.mul(factor, low));
    high0 = f32x4.add(high0, f32x4.mul(factor, high));
    factor = v128.load32_splat(at, 4);
    low1 = f32x4.add(low1, f32x4.mul(factor, low));
    high1 = f32x4.add(high1, f32x4.mul(factor, high));
    factor = v128.load32_splat(at, 8);
    low2 = f32x4.add(low2, f32x4.mul(factor, low));
    high2 = f32x4.add(high2, f32x4.mul(factor, high));
    factor = v128.load32_splat(at, 12);
    low3 = f32x4.add(low3, f32x4.mul(factor, low));
    high3 = f32x4.add(high3, f32x4.mul(factor, high));
    // A second step halves the loop's own cost. The exit before it keeps V8 from loading early and spilling.
    at += 16;
    panel += rightStep;
    if (at >= leftEnd) break;
    low = v128.load(panel);
    high = v128.load(panel, 16);
    factor = v128.load32_splat(at);
    low0 = f32x4.add(low0, f32x4.mul(factor, low));
    high0 = f32x4.add(high0, f32x4.mul(factor, high));
    factor = v128.load32_splat(at, 4);
    low1 = f32x4.add(low1, f32x4.mul(factor, low));
    high1 = f32x4.add(high1, f32x4.mul(factor, high));
    factor = v128.load32_splat(at, 8);
    low2 = f32x4.add(low2, f32x4.mul(factor, low));
    high2 = f32x4.add(high2, f32x4.mul(factor, high));
    factor = v128.load32_splat(at, 12);
    low3 = f32x4.add(low3, f32x4.mul(factor, low));
    high3 = f32x4.add(high3, f32x4.mul(factor, high));
  }
  inline.always(writeTileRow(out, base, low0, high0, columns));
  if (rows < 2) return;
  inline.always(writeTileRow(out + outRowStep, base + baseRowStep, low1, high1, columns));
  if (rows < 3) return;
  inline.always(writeTileRow(out + 2 * outRowStep, base + 2 * baseRowStep, low2, high2, columns));
  if (rows < 4) return;
  inline.always(writeTileRow(out + 3 * outRowStep, base + 3 * baseRowStep, low3, high3, columns));
}
