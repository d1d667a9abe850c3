import { createMatrix, type Matrix, normaliseRows } from '@driftgraph/core';

/** Enough to rank the columns. */
const SAMPLED_ROWS = 4000;

/** The `count` columns that vary the most, in rows of length 1. */
export function leadingColumns({ rows, columns, data }: Matrix, count: number): Matrix {
  const [sums, squares] = [new Float64Array(columns), new Float64Array(columns)];
  let seen = 0;
  for (let row = 0; row < rows; row += Math.ceil(rows / SAMPLED_ROWS), seen++) {
    for (let i = 0; i < columns; i++) {
      sums[i] += data[row * columns + i];
      squares[i] += data[row * columns + i] ** 2;
    }
  }
  const scatters = squares.map((square, i) => square - sums[i] ** 2 / seen);
  const kept = [...scatters.keys()].sort((a, b) => scatters[b] - scatters[a]).slice(0, count);
  const leading = createMatrix(rows, kept.length);
  for (let row = 0, to = 0; row < rows; row++) {
    for (const column of kept) leading.data[to++] = data[row * columns + column];
  }
  return normaliseRows(leading);
}
