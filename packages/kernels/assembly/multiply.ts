const TILE_ROWS = 4;
const TILE_COLUMNS = 8;

/** Copies `lanes` strided lines of `depth` values side by side; those past `present` are zeros. */
function pack(
  to: usize,
  from: usize,
  laneBytes: usize,
  stepBytes: usize,
  lanes: i32,
  present: i32,
  depth: i32,
): void {
  const packedStep = usize(lanes) << 2;
  for (let lane = 0; lane < lanes; lane += 4) {
    let out = to + (usize(lane) << 2);
    let at = from + usize(lane) * laneBytes;
    const real = present - lane;
    for (let step = 0; step < depth; step++, out += packedStep, at += stepBytes) {
      if (real >= 4 && laneBytes === 4) {
        v128.store(out, v128.load(at));
        continue;
      }
      store<f32>(out, real > 0 ? load<f32>(at) : 0);
      store<f32>(out, real > 1 ? load<f32>(at + laneBytes) : 0, 4);
      store<f32>(out, real > 2 ? load<f32>(at + 2 * laneBytes) : 0, 8);
      store<f32>(out, real > 3 ? load<f32>(at + 3 * laneBytes) : 0, 12);
    }
  }
}

function writeTileRow(
  out: usize,
  low: v128,
  high: v128,
  columns: i32,
  add: bool,
  spare: usize,
): void {
  if (columns >= TILE_COLUMNS) {
    v128.store(out, add ? f32x4.add(low, v128.load(out)) : low);
    v128.store(out, add ? f32x4.add(high, v128.load(out, 16)) : high, 16);
    return;
  }
  v128.store(spare, low);
  v128.store(spare, high, 16);
  for (let at: usize = 0; at < usize(columns) << 2; at += 4) {
    store<f32>(out + at, load<f32>(spare + at) + (add ? load<f32>(out + at) : 0));
  }
}

/** One block of a matrix product, in 4 × 8 tiles: larger ones spill registers. Steps are in bytes. */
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
  add: bool,
  scratch: usize,
): void {
  const packedLeft = scratch + 64;
  const packedRight = packedLeft + usize(inner) * TILE_ROWS * 4;
  const columnBytes = usize(inner) << 2;
  for (let j = 0; j < columns; j += TILE_COLUMNS) {
    const from = right + usize(j) * rightColumnStep;
    const panel = packedRight + usize(j) * columnBytes;
    pack(panel, from, rightColumnStep, rightInnerStep, TILE_COLUMNS, columns - j, inner);
  }
  for (let i = 0; i < rows; i += TILE_ROWS) {
    const from = left + usize(i) * leftRowStep;
    pack(packedLeft, from, leftRowStep, leftInnerStep, TILE_ROWS, rows - i, inner);
    for (let j = 0; j < columns; j += TILE_COLUMNS) {
      let low0 = f32x4.splat(0);
      let low1 = low0;
      let low2 = low0;
      let low3 = low0;
      let high0 = low0;
      let high1 = low0;
      let high2 = low0;
      let high3 = low0;
      let panel = packedRight + usize(j) * columnBytes;
      for (let at = packedLeft; at < packedRight; at += 16, panel += 32) {
        const low = v128.load(panel);
        const high = v128.load(panel, 16);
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
      }
      const to = out + usize(i) * outRowStep + (usize(j) << 2);
      const room = columns - j;
      writeTileRow(to, low0, high0, room, add, scratch);
      if (i + 1 < rows) writeTileRow(to + outRowStep, low1, high1, room, add, scratch);
      if (i + 2 < rows) writeTileRow(to + 2 * outRowStep, low2, high2, room, add, scratch);
      if (i + 3 < rows) writeTileRow(to + 3 * outRowStep, low3, high3, room, add, scratch);
    }
  }
}
