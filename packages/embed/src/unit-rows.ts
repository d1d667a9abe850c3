import { type Matrix, normaliseRows, rowOf } from '@driftgraph/core';
import { inSlabs, type Work } from '@driftgraph/core/internal';

/** Gives the rows length 1 or 0 in `into`, which is the matrix itself, or zeros at least as wide. */
export function* unitRows(matrix: Matrix, into: Matrix): Work<Matrix> {
  yield* inSlabs(into, (slab, first) => {
    for (let row = 0; into !== matrix && row < slab.rows; row++) {
      slab.data.set(rowOf(matrix, first + row), row * into.columns);
    }
    normaliseRows(slab);
  });
  return into;
}
