import { createMatrix, type Matrix } from '@driftgraph/core';

/** The mean row of each cluster, with each row counted by its weight. An empty cluster's is 0. */
export function centresOf(
  points: Matrix,
  assignments: Int32Array,
  clusters: number,
  weights?: Float32Array,
): Matrix {
  const { columns, data } = points;
  const sums = new Float64Array(clusters * columns);
  const totals = new Float64Array(clusters);
  for (let point = 0; point < assignments.length; point++) {
    const weight = weights ? weights[point] : 1;
    const [from, to] = [point * columns, assignments[point] * columns];
    totals[assignments[point]] += weight;
    for (let i = 0; i < columns; i++) sums[to + i] += weight * data[from + i];
  }
  return createMatrix(
    clusters,
    columns,
    sums.map((sum, i) => sum / totals[Math.floor(i / columns)] || 0),
  );
}
