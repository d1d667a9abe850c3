// Algebra on matrices with a row for each node and few columns. They pass through the kernels'
// memory a slab at a time, as that is never given back to the system.
import type { Matrix } from '@driftgraph/core';
import { Arena, type Control, multiply } from '@driftgraph/kernels/internal';

export const ROWS_PER_SLAB = 4096;

/** Copies in the arena of a few thousand rows at a time, each with the number of its first row. One replaces another. */
export function* slabsOf(
  arena: Arena,
  { rows, columns, data }: Matrix,
): Generator<Matrix & { first: number }> {
  const room = arena.float32(Math.min(rows, ROWS_PER_SLAB) * columns);
  for (let first = 0; first < rows; first += ROWS_PER_SLAB) {
    const count = Math.min(ROWS_PER_SLAB, rows - first);
    room.set(data.subarray(first * columns, (first + count) * columns));
    yield { first, rows: count, columns, data: room };
  }
}

/** leftᵀ × right, for two matrices of one shape. */
export async function columnProducts(
  left: Matrix,
  right: Matrix,
  control: Control,
): Promise<Float64Array> {
  const { columns } = left;
  using arena = new Arena();
  const part = arena.float32(columns * columns);
  const products = new Float64Array(part.length);
  const shape = { rows: columns, columns, transposeLeft: true, threads: control.threads };
  const others = right === left ? undefined : slabsOf(arena, right);
  for (const { rows, data } of slabsOf(arena, left)) {
    multiply(part, data, others?.next().value.data ?? data, { ...shape, inner: rows });
    for (let i = 0; i < part.length; i++) products[i] += part[i];
    await control.pause();
  }
  return products;
}

/** Each row's dot products with the axes, which are no more than the columns. It overwrites `matrix`. */
export async function project(
  matrix: Matrix,
  axes: Float64Array[],
  control: Control,
): Promise<Matrix> {
  const [inner, columns] = [matrix.columns, axes.length];
  using arena = new Arena();
  const right = arena.float32(columns * inner);
  for (const [index, axis] of axes.entries()) right.set(axis, index * inner);
  const part = arena.float32(Math.min(matrix.rows, ROWS_PER_SLAB) * columns);
  const shape = { inner, columns, transposeRight: true, threads: control.threads };
  for (const { first, rows, data } of slabsOf(arena, matrix)) {
    multiply(part, data, right, { ...shape, rows });
    matrix.data.set(part.subarray(0, rows * columns), first * columns);
    await control.pause();
  }
  return { rows: matrix.rows, columns, data: matrix.data.subarray(0, matrix.rows * columns) };
}
