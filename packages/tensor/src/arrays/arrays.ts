// The backend's primitives, on tensors. Given `into`, each adds its result to that and returns it.
import { type Operation, pairedDots, rejectRows, unitRows } from '@driftgraph/kernels';
import * as tf from '@tensorflow/tfjs-core';
import type { ProductOptions } from '../factors.ts';
import { backend, type View } from './backend.ts';

export type Operand = tf.Tensor | number;

const floats = (x: tf.Tensor) => backend().floats(x);
const { assertAndGetBroadcastShape: broadcast } = tf.backend_util;

/** The shape to which `shape` and all of the operands broadcast. */
export function commonShape(operands: readonly Operand[], shape: number[] = []): number[] {
  let common = shape;
  for (const operand of operands) {
    if (typeof operand === 'number' || operand.rank === 0) continue;
    if (common.length === 0) common = operand.shape;
    else if (!tf.util.arraysEqual(common, operand.shape)) common = broadcast(common, operand.shape);
  }
  return common;
}

/** `x`, taken to have `shape`, as it broadcasts to `rank` axes. */
export function viewOf(x: tf.Tensor, rank: number = x.rank, shape: number[] = x.shape): View {
  const steps = new Array<number>(rank).fill(0);
  for (let axis = shape.length - 1, step = 1; axis >= 0; step *= shape[axis--]) {
    if (shape[axis] !== 1) steps[axis + rank - shape.length] = step || 1;
  }
  return { data: floats(x), offset: 0, steps };
}

/** Writes an operation into `out`, which is taken to have `outShape`. */
export function mapTo(
  out: tf.Tensor,
  operation: Operation,
  operands: readonly Operand[],
  outShape: number[] = out.shape,
  add = false,
): tf.Tensor {
  const shape = commonShape(operands, outShape);
  const views = operands.map((x) => (typeof x === 'number' ? x : viewOf(x, shape.length)));
  const target = viewOf(out, shape.length, outShape);
  backend().map(operation, shape, target, views, add);
  return out;
}

export function map(
  operation: Operation,
  operands: readonly Operand[],
  shape: number[] = commonShape(operands),
  into?: tf.Tensor,
): tf.Tensor {
  return mapTo(into ?? backend().blank(shape), operation, operands, shape, into !== undefined);
}

export function copy(shape: number[], to: View, from: View, add = false): void {
  // Nothing, put into an axis of length 1, would count as an empty sum and clear the target.
  if (shape.includes(0)) return;
  backend().map('copy', shape, to, [from], add);
}

/** The part of `x` that starts at `begin`. */
function partOf(x: tf.Tensor, begin: number[]): View {
  const { data, steps } = viewOf(x);
  return { data, steps, offset: begin.reduce((sum, at, axis) => sum + at * steps[axis], 0) };
}

export function slice(x: tf.Tensor, begin: number[], size: number[], into?: tf.Tensor): tf.Tensor {
  const out = into ?? backend().blank(size, x.dtype);
  copy(size, viewOf(out), partOf(x, begin), into !== undefined);
  return out;
}

/** Writes `x` within `out`, from `begin` on. */
export function place(out: tf.Tensor, begin: number[], x: tf.Tensor, add = false): tf.Tensor {
  copy(x.shape, partOf(out, begin), viewOf(x), add);
  return out;
}

export function filled(shape: number[], value: number, dtype?: tf.DataType): tf.Tensor {
  return mapTo(backend().blank(shape, dtype), 'copy', [value]);
}

export function product(
  a: tf.Tensor,
  b: tf.Tensor,
  { transposeA = false, transposeB = false, bias, rectifyA, mask, deferred }: ProductOptions,
  into?: tf.Tensor,
): tf.Tensor {
  const rows = a.shape[a.rank - (transposeA ? 1 : 2)];
  const inner = a.shape[a.rank - (transposeA ? 2 : 1)];
  const columns = b.shape[b.rank - (transposeB ? 2 : 1)];
  if (inner !== b.shape[b.rank - (transposeB ? 1 : 2)]) {
    throw new Error(`The inner dimensions of [${a.shape}] and [${b.shape}] must match.`);
  }
  const batchShape = broadcast(a.shape.slice(0, -2), b.shape.slice(0, -2));
  const batches = tf.util.sizeFromShape(batchShape);
  const batched = (x: tf.Tensor) =>
    tf.util.sizeFromShape(x.shape.slice(0, -2)) === batches
      ? x
      : map('copy', [x], [...batchShape, ...x.shape.slice(-2)]);
  const stacks = b.rank === 2 && !transposeA;
  const out = into ?? backend().blank([...batchShape, rows, columns]);
  backend().multiply(floats(out), floats(batched(a)), floats(stacks ? b : batched(b)), {
    rows: stacks ? batches * rows : rows,
    inner,
    columns,
    transposeLeft: transposeA,
    transposeRight: transposeB,
    add: into !== undefined,
    bias: bias && floats(bias),
    rectifyLeft: rectifyA,
    mask: mask && floats(mask),
    batches: stacks ? 1 : batches,
    deferred,
  });
  return out;
}

/** `x` at length 1 along its last axis, and the factors that made it so. */
export type Unit = { value: tf.Tensor; scale: tf.Tensor };

const rowsOf = ({ value, scale }: Unit) => ({
  scales: floats(scale),
  width: value.shape[value.rank - 1],
  threads: backend().threads,
});

export function toUnit(x: tf.Tensor): Unit {
  const unit = { value: backend().blank(x.shape), scale: backend().blank(x.shape.with(-1, 1)) };
  unitRows(floats(unit.value), floats(x), rowsOf(unit));
  return unit;
}

export function unitGradient(dy: tf.Tensor, unit: Unit, into?: tf.Tensor): tf.Tensor {
  const out = into ?? backend().blank(dy.shape);
  rejectRows(floats(out), floats(dy), floats(unit.value), { ...rowsOf(unit), add: out === into });
  return out;
}

/** Row numbers, checked because the primitives would follow a wrong one into other tensors. */
export function rowList(rows: tf.Tensor, end: number, least = 0): Int32Array {
  const list = backend().integers(rows);
  for (let i = 0; i < list.length; i++) {
    if (list[i] < least || list[i] >= end) {
      throw new RangeError(`There is no row ${list[i]} in a table of ${end} rows.`);
    }
  }
  return list;
}

/** out[to[i]] += weights[i] × table[from[i]]. A missing list stands for 0, 1, 2, … */
export interface Entries {
  readonly from?: tf.Tensor;
  readonly to?: tf.Tensor;
  readonly weights?: tf.Tensor;
}

export function scatter(
  table: tf.Tensor,
  { from, to, weights }: Entries,
  shape: number[],
  into?: tf.Tensor,
): tf.Tensor {
  const out = into ?? backend().blank(shape, table.dtype);
  backend().scatter(floats(out), floats(table), {
    from: from ? rowList(from, table.shape[0]) : null,
    to: to ? rowList(to, shape[0]) : null,
    weights: weights && floats(weights),
    count: from?.size ?? table.shape[0],
    width: tf.util.sizeFromShape(shape.slice(1)),
    add: into !== undefined,
  });
  return out;
}

/** out[i] = a[from[i]] · b[to[i]] */
export function listedDots(
  a: tf.Tensor,
  b: tf.Tensor,
  { from, to }: Entries,
  count: number,
): tf.Tensor {
  const out = backend().blank([count]);
  const [aRows, bRows] = [from, to].map((rows) => (rows ? backend().integers(rows) : null));
  pairedDots(
    floats(out),
    floats(a),
    aRows,
    floats(b),
    bRows,
    count,
    tf.util.sizeFromShape(a.shape.slice(1)),
  );
  return out;
}
