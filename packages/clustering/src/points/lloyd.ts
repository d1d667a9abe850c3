import { createMatrix, type Matrix } from '@driftgraph/core';
import { Arena, type Control } from '@driftgraph/kernels/internal';
import { ClusterSums } from './cluster-sums.ts';
import { NearestCentres } from './nearest-centres.ts';
import type { PointSet } from './point-set.ts';

const MOST_ITERATIONS = 300;
/** Stops once the centres' squared shifts sum to this share of a column's mean variance. */
const TOLERANCE = 1e-4;

export interface KmeansResult {
  /** Each point's cluster, from 0. No cluster is empty. */
  readonly assignments: Int32Array;
  readonly centres: Matrix;
  /** The sum of squared distances from the points to their centres. */
  readonly inertia: number;
}

/** Gives each empty cluster the farthest point that another cluster can spare. */
function fillEmptyClusters(search: NearestCentres, sums: ClusterSums): void {
  search.measureAll();
  const { nearest, gaps } = search;
  sums.assign(nearest);
  const sizes = sums.sizes.slice();
  const farthestLast = Array.from(gaps.keys()).sort((a, b) => gaps[a] - gaps[b]);
  for (let cluster = 0; cluster < sizes.length; cluster++) {
    while (sizes[cluster] === 0) {
      const point = farthestLast.pop() as number;
      if (sizes[nearest[point]] === 1) continue;
      sizes[nearest[point]]--;
      sizes[cluster]++;
      nearest[point] = cluster;
    }
  }
  sums.assign(nearest);
}

/** Lloyd's iteration from the given centres. They, and the result's, are relative to the points' mean. */
export async function refineCentres(
  points: PointSet,
  start: Matrix,
  { threads, pause }: Control,
  mostIterations: number = MOST_ITERATIONS,
): Promise<KmeansResult> {
  using arena = new Arena();
  const search = new NearestCentres(arena, points, start, threads);
  const sums = new ClusterSums(arena, points, start.rows);
  const settled = (TOLERANCE * points.scatter) / points.data.length;
  search.measureAll();
  let movement = Infinity;
  for (let iteration = 0; ; iteration++) {
    sums.assign(search.nearest);
    const repaired = sums.sizes.includes(0);
    if (repaired) fillEmptyClusters(search, sums);
    if (movement <= settled || iteration === mostIterations) break;
    const shifts = sums.recentre(search.centres);
    movement = shifts.reduce((sum, shift) => sum + shift * shift, 0);
    if (repaired) search.measureAll();
    else search.follow(shifts);
    await pause();
  }
  const centres = createMatrix(start.rows, start.columns, search.centres.data);
  const inertia = Math.max(points.scatter - sums.scatterExplainedBy(centres), 0);
  return { assignments: sums.assignments, centres, inertia };
}
