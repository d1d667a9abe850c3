import { createMatrix, type Matrix, type RunOptions } from '@driftgraph/core';
import type { Grouping } from './group-nodes.ts';
import { softAssignments } from './soft-assignments.ts';

/**
 * Groups an embedding that has changed a little, and may have gained rows at its end, into the
 * clusters that it had: each centre follows its old members, and each node takes its likeliest cluster.
 */
export async function regroupNodes(
  embedding: Matrix,
  before: Grouping & RunOptions,
): Promise<Grouping> {
  const { rows, columns, data } = embedding;
  const clusters = before.centres.rows;
  const centres = createMatrix(clusters, columns, before.centres.data);
  const sums = new Float64Array(clusters * columns);
  const sizes = new Int32Array(clusters);
  before.assignments.forEach((cluster, node) => {
    sizes[cluster]++;
    for (let i = 0; i < columns; i++) sums[cluster * columns + i] += data[node * columns + i];
  });
  sums.forEach((sum, at) => {
    const size = sizes[Math.floor(at / columns)];
    if (size > 0) centres.data[at] = sum / size;
  });
  const assignments = new Int32Array(rows);
  assignments.set(before.assignments);
  const shares = softAssignments(embedding, { centres }).data;
  const confidence = new Float32Array(rows);
  for (let node = 0; node < rows; node++) {
    for (let k = 0; k < clusters; k++) {
      if (shares[node * clusters + k] <= confidence[node]) continue;
      confidence[node] = shares[node * clusters + k];
      assignments[node] = k;
    }
  }
  return { assignments, centres, confidence };
}
