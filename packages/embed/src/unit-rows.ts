import { createMatrix, type Matrix, normaliseRows, rowOf } from '@driftgraph/core';

/** A copy with `dimensions` columns, padded with zeros, and rows of length 1 or 0. */
export function unitRows(matrix: Matrix, dimensions: number): Matrix {
  const result = createMatrix(matrix.rows, dimensions);
  for (let row = 0; row < matrix.rows; row++) result.data.set(rowOf(matrix, row), row * dimensions);
  return normaliseRows(result);
}
