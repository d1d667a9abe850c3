import { InputError, type Matrix } from '@driftgraph/core';
import { type Arena, pairedDots } from '@driftgraph/kernels';

export const POINTS_PER_CHUNK = 512;

/** Points in the kernels' memory, moved to their mean so that float32 keeps small distances. */
export interface PointSet extends Matrix {
  readonly mean: Float64Array;
  /** Each point's squared length, after the move. */
  readonly squares: Float32Array;
  /** The sum of `squares`: the inertia of a single cluster. */
  readonly scatter: number;
}

/** Copies the listed rows, or all of them. */
export function loadPoints(arena: Arena, points: Matrix, listed?: Int32Array): PointSet {
  const { columns } = points;
  const rows = listed?.length ?? points.rows;
  const startOf = (row: number) => (listed ? listed[row] : row) * columns;
  const mean = new Float64Array(columns);
  for (let row = 0; row < rows; row++) {
    for (let i = 0, from = startOf(row); i < columns; i++) mean[i] += points.data[from + i];
  }
  for (let i = 0; i < columns; i++) mean[i] /= rows;
  const data = arena.float32(rows * columns);
  for (let row = 0, to = 0; row < rows; row++) {
    for (let i = 0, from = startOf(row); i < columns; i++) {
      data[to++] = points.data[from + i] - mean[i];
    }
  }
  const squares = arena.float32(rows);
  pairedDots(squares, data, null, data, null, rows, columns);
  const scatter = squares.reduce((sum, square) => sum + square, 0);
  if (!Number.isFinite(scatter)) {
    throw new InputError('The points hold a value that is not a finite number, or is too large.');
  }
  return { rows, columns, data, mean, squares, scatter };
}

export const chunksOf = ({ rows }: Matrix): number => Math.ceil(rows / POINTS_PER_CHUNK);
