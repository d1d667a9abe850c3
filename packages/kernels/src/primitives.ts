// Every array here must come from an Arena. Tables are row after row, `width` values each.
// These run in the innermost loops, so they take plain arguments and check nothing. The index
// exports them with checks.
import { wasm } from './runtime.ts';

/** Row numbers, or null for 0, 1, 2, … */
export type RowList = Int32Array | null;

const addressOf = (rows: RowList) => (rows === null ? 0 : rows.byteOffset);

/** out[i * rightCount + j] = left[leftRows[i]] · right[rightRows[j]] */
export function dotRows(
  out: Float32Array,
  left: Float32Array,
  leftRows: RowList,
  leftCount: number,
  right: Float32Array,
  rightRows: RowList,
  rightCount: number,
  width: number,
): void {
  wasm.dotRows(
    out.byteOffset,
    left.byteOffset,
    addressOf(leftRows),
    leftCount,
    right.byteOffset,
    addressOf(rightRows),
    rightCount,
    width,
  );
}

/** out[i] = left[leftRows[i]] · right[rightRows[i]] */
export function pairedDots(
  out: Float32Array,
  left: Float32Array,
  leftRows: RowList,
  right: Float32Array,
  rightRows: RowList,
  count: number,
  width: number,
): void {
  wasm.pairedDots(
    out.byteOffset,
    left.byteOffset,
    addressOf(leftRows),
    right.byteOffset,
    addressOf(rightRows),
    count,
    width,
  );
}

/**
 * out[outRows[i]] += Σ_j weights[i * count + j] × table[rows[j]].
 * With `transposed`, the weight is weights[j * outCount + i].
 */
export function mixRows(
  out: Float32Array,
  outRows: RowList,
  outCount: number,
  weights: Float32Array,
  table: Float32Array,
  rows: RowList,
  count: number,
  width: number,
  transposed = false,
): void {
  wasm.mixRows(
    out.byteOffset,
    addressOf(outRows),
    outCount,
    weights.byteOffset,
    transposed ? 1 : 0,
    table.byteOffset,
    addressOf(rows),
    count,
    width,
  );
}

/**
 * A sparse matrix times a table. For each group g from `firstGroup` to `endGroup` − 1:
 * out[outRows[g]] += Σ weights[j] × table[rows[j]], over j from offsets[g] to offsets[g + 1] − 1.
 */
export function sumRows(
  out: Float32Array,
  offsets: Int32Array,
  firstGroup: number,
  endGroup: number,
  weights: Float32Array,
  table: Float32Array,
  rows: RowList,
  width: number,
  outRows: RowList = null,
): void {
  wasm.sumRows(
    out.byteOffset,
    offsets.byteOffset,
    firstGroup,
    endGroup,
    weights.byteOffset,
    table.byteOffset,
    addressOf(rows),
    width,
    addressOf(outRows),
  );
}

/** For each group g, and each j of it as in `sumRows`: out[outRows[j]] += weights[j] × vectors[vectorRows[g]]. */
export function spreadRows(
  out: Float32Array,
  outRows: RowList,
  offsets: Int32Array,
  groups: number,
  weights: Float32Array,
  vectors: Float32Array,
  vectorRows: RowList,
  width: number,
): void {
  wasm.spreadRows(
    out.byteOffset,
    addressOf(outRows),
    offsets.byteOffset,
    groups,
    weights.byteOffset,
    vectors.byteOffset,
    addressOf(vectorRows),
    width,
  );
}

/** For each group g, and each j of it as in `sumRows`: out[j] = vectors[vectorRows[g]] · table[rows[j]]. */
export function groupDots(
  out: Float32Array,
  offsets: Int32Array,
  groups: number,
  vectors: Float32Array,
  vectorRows: RowList,
  table: Float32Array,
  rows: RowList,
  width: number,
): void {
  wasm.groupDots(
    out.byteOffset,
    offsets.byteOffset,
    groups,
    vectors.byteOffset,
    addressOf(vectorRows),
    table.byteOffset,
    addressOf(rows),
    width,
  );
}

/** out[outRows[i]] += scale × table[rows[i]], in order of i. The scale may be one for each i. */
export function addRows(
  out: Float32Array,
  outRows: RowList,
  table: Float32Array,
  rows: RowList,
  count: number,
  width: number,
  scale: number | Float32Array = 1,
): void {
  wasm.addRows(
    out.byteOffset,
    addressOf(outRows),
    table.byteOffset,
    addressOf(rows),
    count,
    width,
    typeof scale === 'number' ? scale : 0,
    typeof scale === 'number' ? 0 : scale.byteOffset,
  );
}

/** As `addRows`, but a row that is longer than `longest` counts as if shortened to that. */
export function addClippedRows(
  out: Float32Array,
  outRows: RowList,
  table: Float32Array,
  rows: RowList,
  count: number,
  width: number,
  scale: number,
  longest: number,
): void {
  wasm.addClippedRows(
    out.byteOffset,
    addressOf(outRows),
    table.byteOffset,
    addressOf(rows),
    count,
    width,
    scale,
    longest,
  );
}

/** out[i] = ‖table[rows[i]]‖² */
export function squareRows(
  out: Float32Array,
  table: Float32Array,
  rows: RowList,
  count: number,
  width: number,
): void {
  wasm.squareRows(out.byteOffset, table.byteOffset, addressOf(rows), count, width);
}

/** Zeroes values `from` to `to` − 1. On shared memory, `fill` goes value by value and is far slower. */
export function clear(array: Float32Array | Int32Array, from = 0, to: number = array.length): void {
  wasm.clear(array.byteOffset + 4 * from, 4 * (to - from));
}

/** Brings rows into the cache, faster than meeting them one by one would. */
export function readAhead(
  table: Float32Array | Int32Array,
  rows: RowList,
  count: number,
  width: number,
): void {
  wasm.readAhead(table.byteOffset, addressOf(rows), count, width);
}

/** Three tables of one shape: parameters, and the running means of their gradients and squares. */
export interface AdamState {
  readonly values: Float32Array;
  readonly means: Float32Array;
  readonly squares: Float32Array;
}

/** Adam (β 0.9 and 0.999, ε 1e-8) on the listed rows alone. `step` counts from 1. */
export function adamRows(
  { values, means, squares }: AdamState,
  rows: RowList,
  gradients: Float32Array,
  gradientRows: RowList,
  count: number,
  width: number,
  learningRate: number,
  step: number,
): void {
  wasm.adamRows(
    values.byteOffset,
    means.byteOffset,
    squares.byteOffset,
    addressOf(rows),
    gradients.byteOffset,
    addressOf(gradientRows),
    count,
    width,
    (learningRate * Math.sqrt(1 - 0.999 ** step)) / (1 - 0.9 ** step),
  );
}
