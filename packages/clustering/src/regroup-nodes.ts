import { createMatrix, type Matrix, type RunOptions } from '@driftgraph/core';
import { Arena, createControl } from '@driftgraph/kernels';
import { ClusterSums } from './cluster-sums.ts';
import { type Grouping, polish } from './group-nodes.ts';
import { refineCentres } from './lloyd.ts';
import { loadPoints } from './point-set.ts';

/**
 * Groups an embedding that has changed, and may have gained rows at its end, into the clusters that
 * it had. Each centre starts among its old members, so cluster ids stay.
 */
export async function regroupNodes(
  embedding: Matrix,
  before: Pick<Grouping, 'assignments' | 'centres'> & RunOptions,
): Promise<Grouping> {
  const control = createControl(before, 'grouping', 1);
  using arena = new Arena();
  const points = loadPoints(arena, embedding);
  const centres = createMatrix(before.centres.rows, embedding.columns);
  const sums = new ClusterSums(arena, points, centres.rows);
  sums.assign(before.assignments);
  sums.recentre(centres);
  const grouping = await polish(points, await refineCentres(points, centres, control, 0), control);
  await control.finish();
  return grouping;
}
