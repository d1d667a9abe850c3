import { createMatrix, type Matrix } from '@driftgraph/core';
import { atOnce, inSpans, type Work } from '@driftgraph/core/internal';

/** The mean row of each cluster, with each row counted by its weight. An empty cluster's is 0. */
export function* averageRows(
  points: Matrix,
  assignments: Int32Array,
  clusters: number,
  weights?: Float32Array,
): Work<Matrix> {
  const { columns, data } = points;
  const sums = new Float64Array(clusters * columns);
  const totals = new Float64Array(clusters);
  yield* inSpans(
    assignments.length,
    (first, end) => {
      for (let point = first; point < end; point++) {
        const weight = weights ? weights[point] : 1;
        const [from, to] = [point * columns, assignments[point] * columns];
        totals[assignments[point]] += weight;
        for (let i = 0; i < columns; i++) sums[to + i] += weight * data[from + i];
      }
    },
    Math.max(columns, 1),
  );
  return createMatrix(
    clusters,
    columns,
    sums.map((sum, i) => sum / totals[Math.floor(i / columns)] || 0),
  );
}

export const centresOf = (...given: Parameters<typeof averageRows>): Matrix =>
  atOnce(averageRows(...given));
