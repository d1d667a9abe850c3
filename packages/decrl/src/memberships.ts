import { alignClusters } from '@driftgraph/clustering';
import { createMatrix, type Matrix } from '@driftgraph/core';
import type { Timeline } from '@driftgraph/forecast/internal';
import { tf } from '@driftgraph/tensor';
import type { Clusters } from './encoder/evolutionary-clustering.ts';
import { toMatrix } from './encoder/layers.ts';
import { Numbering } from './numbering.ts';

/** The soft clusters of one snapshot. A cluster keeps its column from snapshot to snapshot. */
export interface SnapshotMemberships {
  readonly time: number;
  /** Positions in the model's `facts.entityNames`. */
  readonly entities: readonly number[];
  /** A row for each of `entities`, which sums to 1. */
  readonly memberships: Matrix;
}

/** How much of a cluster's remembered direction is left after a snapshot. */
const MEMORY = 0.9;

/** The entities with an event in a snapshot, in rising order. */
export function activeAt({ graph, offsets }: Timeline, snapshot: number): number[] {
  const numbering = new Numbering();
  numbering.rowsOf(graph.sources.slice(offsets[snapshot], offsets[snapshot + 1]).sort());
  return numbering.items;
}

/**
 * Returns a function to call with each snapshot's clusters in turn. Each window numbers its
 * clusters afresh, so they are matched with a fading sum of those that came before.
 */
export function clusterKeeper(): (find: () => Clusters, rows: number) => Matrix {
  let known: Matrix | undefined;
  return (find, rows) => {
    const { centroids, shares } = tf.tidy(() => {
      const clusters = find();
      return {
        centroids: { ...clusters.centroids },
        shares: toMatrix(clusters.memberships).data.slice(),
      };
    });
    const { rows: count, columns: width } = centroids;
    const sums = known ?? createMatrix(count, width, centroids.data);
    const order = alignClusters(sums, centroids);
    const data = sums.data.map(
      (sum, at) =>
        MEMORY * sum + centroids.data[order[Math.floor(at / width)] * width + (at % width)],
    );
    known = { ...sums, data };
    const ordered = new Float32Array(rows * count).map(
      (_, at) => shares[at - (at % count) + order[at % count]],
    );
    return { rows, columns: count, data: ordered };
  };
}
