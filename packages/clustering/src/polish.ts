import { createMatrix, type Matrix } from '@driftgraph/core';
import { Arena, type Control } from '@driftgraph/kernels';
import { ClusterSums } from './cluster-sums.ts';
import { Discriminant, positionOfLargest } from './discriminant.ts';
import { clusterSizes } from './flows.ts';
import type { KmeansResult } from './lloyd.ts';
import { moveCentres, type PointSet } from './point-set.ts';
import { visitShares } from './soft-assignments.ts';

export interface Grouping {
  /** Each node's cluster. Cluster 0 is the largest, and none is empty. */
  readonly assignments: Int32Array;
  readonly centres: Matrix;
  /** Each node's share in its own cluster, from 0 to 1. */
  readonly confidence: Float32Array;
}

const MOST_ROUNDS = 15;
const SETTLED_SHARE = 0.0005;

/** Moves nodes to their likeliest cluster and centres to their nodes, until few move. */
export async function polish(
  points: PointSet,
  degrees: Float64Array,
  found: KmeansResult,
  control: Control,
): Promise<Grouping> {
  const { rows: clusters, columns } = found.centres;
  using arena = new Arena();
  const model = new Discriminant(arena, points, clusters, control.threads);
  const sums = new ClusterSums(arena, points, clusters);
  let { assignments, centres } = found;
  let candidate = centres;
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const likeliest = new Int32Array(points.rows);
    let moved = 0;
    const place = (point: number, _: Float64Array, best: number) => {
      likeliest[point] = best;
      if (best !== assignments[point]) moved++;
    };
    model.score(candidate, place, assignments);
    sums.assign(likeliest);
    if (sums.sizes.includes(0)) break;
    [assignments, centres] = [likeliest, candidate];
    if (moved <= SETTLED_SHARE * points.rows) break;
    candidate = createMatrix(clusters, columns);
    sums.recentre(candidate);
    await control.pause();
  }

  const sizes = clusterSizes(assignments);
  const confidence = new Float32Array(points.rows);
  visitShares(model, centres, degrees, (node, shares) => {
    // Each node ends where its share is largest, unless it is the last of its cluster.
    if (sizes[assignments[node]] > 1) {
      sizes[assignments[node]]--;
      assignments[node] = positionOfLargest(shares);
      sizes[assignments[node]]++;
    }
    confidence[node] = shares[assignments[node]];
  });
  return { assignments, centres: moveCentres(centres, points, 1), confidence };
}
