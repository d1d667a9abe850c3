import { InputError, type Matrix, type Random } from '@driftgraph/core';
import { type Arena, addRows, checkMemory, pairedDots } from '@driftgraph/kernels/internal';

export const POINTS_PER_CHUNK = 512;

/** Points in the kernels' memory, moved to their mean so that float32 keeps small distances. */
export interface PointSet extends Matrix {
  /** What was taken from each point. */
  readonly mean: Float32Array;
  /** Each point's squared length, after the move. */
  readonly squares: Float32Array;
  /** The sum of `squares`: the inertia of a single cluster. */
  readonly scatter: number;
}

function measure(arena: Arena, points: Matrix, mean: Float32Array): PointSet {
  const { rows, columns, data } = points;
  const squares = arena.float32(rows);
  pairedDots(squares, data, null, data, null, rows, columns);
  const scatter = squares.reduce((sum, square) => sum + square, 0);
  if (!Number.isFinite(scatter)) {
    throw new InputError('The points hold a value that is not a finite number, or is too large.');
  }
  return { rows, columns, data, mean, squares, scatter };
}

export function loadPoints(arena: Arena, points: Matrix): PointSet {
  const { rows, columns } = points;
  checkMemory(4 * rows * (columns + 12), 0, 'Use fewer points or dimensions.');
  const copy = arena.copyMatrix(points);
  const sums = new Float64Array(columns);
  for (let start = 0; start < rows * columns; start += columns) {
    for (let i = 0; i < columns; i++) sums[i] += copy.data[start + i];
  }
  const mean = arena.float32(sums.map((sum) => sum / rows));
  addRows(copy.data, null, mean, arena.int32(rows), rows, columns, -1);
  return measure(arena, copy, mean);
}

/** Up to about `count` of the points, or of those listed, about the same origin. */
export function samplePoints(
  arena: Arena,
  all: PointSet,
  count: number,
  random: Random,
  listed: Int32Array = new Int32Array(all.rows).map((_, row) => row),
): PointSet {
  // Leaving out only a few is not worth a copy.
  const rows = listed.length < 1.5 * count ? listed : random.shuffle(listed).subarray(0, count);
  if (rows.length === all.rows) return all;
  const sample = arena.matrix(rows.length, all.columns);
  addRows(sample.data, null, all.data, arena.int32(rows), rows.length, all.columns);
  return measure(arena, sample, all.mean);
}

/** Takes centres from the points' origin back to the caller's or, with −1, the other way. */
export function moveCentres(centres: Matrix, { mean }: PointSet, sign: 1 | -1): Matrix {
  const data = centres.data.map((value, i) => value + sign * mean[i % centres.columns]);
  return { ...centres, data };
}

export const chunksOf = ({ rows }: Matrix): number => Math.ceil(rows / POINTS_PER_CHUNK);
