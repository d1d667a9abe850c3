import { createMatrix, type Matrix, normaliseRows } from '@driftgraph/core';
import { optimalMatching } from '@driftgraph/eval';

function cosines(earlier: Matrix, later: Matrix): Float64Array[] {
  const [left, right] = [earlier, later].map(
    ({ rows, columns, data }) => normaliseRows(createMatrix(rows, columns, data)).data,
  );
  const width = earlier.columns;
  return Array.from({ length: earlier.rows }, (_, row) =>
    Float64Array.from({ length: later.rows }, (_, column) => {
      let sum = 0;
      for (let i = 0; i < width; i++) sum += left[row * width + i] * right[column * width + i];
      return sum;
    }),
  );
}

/**
 * For each earlier cluster, the later one that continues it, or −1 if too few are left: the
 * one-to-one pairing with the greatest total similarity. Give the two sets of centres, which are
 * compared by cosine, or a table of similarities with a row for each earlier cluster.
 *
 * @example selectRows(later, alignClusters(earlier, later)) // `later` in the order of `earlier`
 */
export function alignClusters(earlier: Matrix, later: Matrix): Int32Array;
export function alignClusters(similarities: readonly ArrayLike<number>[]): Int32Array;
export function alignClusters(
  first: Matrix | readonly ArrayLike<number>[],
  later?: Matrix,
): Int32Array {
  const similarities = 'data' in first ? cosines(first, later as Matrix) : first;
  return optimalMatching(similarities, { maximise: true });
}
