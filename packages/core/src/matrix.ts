/** A dense matrix, stored row after row. */
export interface Matrix {
  readonly rows: number;
  readonly columns: number;
  readonly data: Float32Array;
}

/** A matrix of zeros, or of the given values. */
export function createMatrix(rows: number, columns: number, values?: ArrayLike<number>): Matrix {
  const data = new Float32Array(rows * columns);
  if (values) data.set(values);
  return { rows, columns, data };
}

/** A view of one row. */
export function rowOf({ columns, data }: Matrix, row: number): Float32Array {
  return data.subarray(row * columns, (row + 1) * columns);
}

/** A copy of the listed rows, in that order. */
export function selectRows(matrix: Matrix, rows: ArrayLike<number>): Matrix {
  const selected = createMatrix(rows.length, matrix.columns);
  for (let i = 0; i < rows.length; i++) {
    selected.data.set(rowOf(matrix, rows[i]), i * matrix.columns);
  }
  return selected;
}

/** Scales each row to the given Euclidean length, in place. Rows of zeros stay so. */
export function normaliseRows(matrix: Matrix, length = 1): Matrix {
  const { columns, data } = matrix;
  for (let start = 0; start < matrix.rows * columns; start += columns) {
    let squares = 0;
    for (let i = start; i < start + columns; i++) squares += data[i] * data[i];
    const scale = squares > 0 ? length / Math.sqrt(squares) : 0;
    for (let i = start; i < start + columns; i++) data[i] *= scale;
  }
  return matrix;
}
