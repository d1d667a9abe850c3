import { createMatrix, type Matrix, type RunOptions } from '@driftgraph/core';
import { Arena, createControl } from '@driftgraph/kernels';
import { staticGraph, type TemporalGraph } from '@driftgraph/temporal-graph';
import { ClusterSums } from './cluster-sums.ts';
import { refineCentres } from './lloyd.ts';
import { loadPoints } from './point-set.ts';
import { type Grouping, polish } from './polish.ts';

/**
 * Groups an embedding that has changed, and may have gained rows at its end, into the clusters that
 * it had. Each centre starts among its old members, so cluster ids stay.
 */
export async function regroupNodes(
  embedding: Matrix,
  graph: TemporalGraph,
  before: Pick<Grouping, 'assignments' | 'centres'> & RunOptions,
): Promise<Grouping> {
  const control = createControl(before, 'grouping', 1);
  using arena = new Arena();
  const points = loadPoints(arena, embedding);
  const centres = createMatrix(before.centres.rows, embedding.columns);
  const sums = new ClusterSums(arena, points, centres.rows);
  sums.assign(before.assignments);
  sums.recentre(centres);
  const found = await refineCentres(points, centres, control, 0);
  const grouping = await polish(points, staticGraph(graph).degrees, found, control);
  await control.finish();
  return grouping;
}
