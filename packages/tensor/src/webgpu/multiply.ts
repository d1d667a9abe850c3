import type { ProductOf } from '../arrays/backend.ts';
import { inParts, map } from './map.ts';
import type { Block } from './memory.ts';
import type { Queue } from './queue.ts';
import { GROUP, shader } from './shader.ts';

/** A workgroup computes a square of the output, and each of its threads 4 × 4 values of that. */
const TILE = 64;
const DEPTH = 16;
/** With a side this short, most of a tile would be idle, so the product is a map that folds. */
const MOST_THIN_SIDE = 8;
/** With fewer tiles than this, the inner dimension is cut into parts, of this length at least. */
const ENOUGH_GROUPS = 256;
const LEAST_PART = 256;

const MULTIPLY = shader(
  `rows: u32, inner: u32, columns: u32, batches: u32, add: u32, partLength: u32,
  leftSteps: vec2u, rightSteps: vec2u`,
  /* wgsl */ `
// [depth][row or column], padded so that threads that write at once use different banks.
var<workgroup> left: array<array<f32, ${TILE + 1}>, ${DEPTH}>;
var<workgroup> right: array<array<f32, ${TILE + 1}>, ${DEPTH}>;

// The line and depth of a tile's nth value, in the order in which they are stored.
fn spot(n: u32, steps: vec2u) -> vec2u {
  return select(vec2u(n % ${TILE}, n / ${TILE}), vec2u(n / ${DEPTH}, n % ${DEPTH}), steps.y == 1);
}
fn run(group: u32, thread: u32) {
  let across = (call.columns + ${TILE - 1}) / ${TILE};
  let down = (call.rows + ${TILE - 1}) / ${TILE};
  let firstColumn = group % across * ${TILE};
  let firstRow = group / across % down * ${TILE};
  let matrix = group / (across * down);
  let batch = matrix % call.batches;
  let start = matrix / call.batches * call.partLength;
  let end = min(start + call.partLength, call.inner);
  let x = thread % 16;
  let y = thread / 16;
  var sums = mat4x4f();
  for (var done = start; done < end; done += ${DEPTH}) {
    for (var n = thread; n < ${TILE * DEPTH}; n += ${GROUP}) {
      let l = spot(n, call.leftSteps);
      let r = spot(n, call.rightSteps);
      let inLeft = l + vec2u(firstRow, done);
      let inRight = r + vec2u(firstColumn, done);
      let a = aAt(batch * call.rows * call.inner + dot(inLeft, call.leftSteps));
      let b = bAt(batch * call.columns * call.inner + dot(inRight, call.rightSteps));
      left[l.y][l.x] = select(0, a, all(inLeft < vec2u(call.rows, end)));
      right[r.y][r.x] = select(0, b, all(inRight < vec2u(call.columns, end)));
    }
    workgroupBarrier();
    for (var k = 0; k < ${DEPTH}; k++) {
      let b = vec4f(right[k][x], right[k][x + 16], right[k][x + 32], right[k][x + 48]);
      sums += mat4x4f(left[k][y] * b, left[k][y + 16] * b, left[k][y + 32] * b, left[k][y + 48] * b);
    }
    workgroupBarrier();
  }
  for (var n = 0u; n < 16; n++) {
    let row = firstRow + y + n / 4 * 16;
    let column = firstColumn + x + n % 4 * 16;
    if (row >= call.rows || column >= call.columns) { continue; }
    let at = (matrix * call.rows + row) * call.columns + column;
    var sum = sums[n / 4][n % 4];
    if (call.add == 1) { sum += outAt(at); }
    put(at, sum);
  }
}`,
);

const view = (data: Block, ...steps: number[]) => ({ data, offset: 0, steps });

/** As `multiply` of the kernels. */
export function multiply(
  queue: Queue,
  out: Block,
  left: Block,
  right: Block,
  product: ProductOf<Block>,
): void {
  const { rows, inner, columns, batches = 1, bias } = product;
  const size = batches * rows * columns;
  if (size === 0) return;
  if (bias) {
    map(queue, 'copy', [batches * rows, columns], view(out, columns, 1), [view(bias, 0, 1)], false);
  }
  const add = Boolean(product.add || bias);
  // Along the output's side, and then along the inner dimension.
  const leftSteps = product.transposeLeft ? [1, rows] : [inner, 1];
  const rightSteps = product.transposeRight ? [inner, 1] : [1, columns];
  if (Math.min(rows, columns) <= MOST_THIN_SIDE) {
    const factors = [
      view(left, rows * inner, leftSteps[0], 0, leftSteps[1]),
      view(right, inner * columns, 0, ...rightSteps),
    ];
    const target = view(out, rows * columns, columns, 1, 0);
    map(queue, 'multiply', [batches, rows, columns, inner], target, factors, add);
    return;
  }
  const tiles = batches * Math.ceil(rows / TILE) * Math.ceil(columns / TILE);
  const parts = Math.floor(Math.min(ENOUGH_GROUPS / tiles, inner / LEAST_PART)) || 1;
  const fields = [rows, inner, columns, batches, +(add && parts === 1), Math.ceil(inner / parts)];
  fields.push(...leftSteps, ...rightSteps);
  const fill = (data: Block) =>
    queue.dispatch(MULTIPLY, tiles * parts, view(data), [view(left), view(right)], fields);
  if (parts === 1) fill(out);
  else inParts(queue, 'copy', [parts, size], out, add, fill);
}
