import { fuzzyCMeans } from '@driftgraph/clustering';
import { type Matrix, selectRows } from '@driftgraph/core';
import { gatherRows, tf, toTensor } from '@driftgraph/tensor';
import type { Settings } from '../settings.ts';
import { fuse } from './fusion.ts';
import { matchRows, toMatrix } from './layers.ts';
import { clusterChange } from './smoothness.ts';

/** One snapshot's clusters, in the order of those before them. */
export interface Clusters {
  /** μ, which no gradient reaches. */
  readonly centroids: Matrix;
  /** C, after fusion. */
  readonly vectors: tf.Tensor2D;
  /** ℓ_t. The first snapshot of a window has none. */
  readonly change?: tf.Tensor;
  /** U */
  readonly memberships: tf.Tensor2D;
}

const ITERATIONS = 5;
const TINY = 1e-6;

/** Equations 2 to 6. `before` holds the last snapshot's clusters, or only centroids to start from. */
export function evolveClusters(
  entities: tf.Tensor2D,
  active: Int32Array,
  before: { centroids: Matrix; vectors?: tf.Tensor2D },
  settings: Settings,
): Clusters {
  const { fuzziness, fitAll, without } = settings;
  const fitted = (table: tf.Tensor2D) => (fitAll ? table : gatherRows(table, active));
  const points = fitted(entities);
  const fitting = { fuzziness, iterations: ITERATIONS };
  const centroids = fuzzyCMeans(toMatrix(points), before.centroids, fitting).centres;

  const cosines = tf.matMul(entities, toTensor(centroids), false, true);
  const distances = tf.add(tf.relu(tf.sub(1 - TINY, cosines)), TINY);
  const memberships = tf.softmax(tf.mul<tf.Tensor2D>(tf.log(distances), 1 / (1 - fuzziness)));
  const weights = fitted(memberships);
  const masses = tf.expandDims(tf.add(tf.sum(weights, 0), TINY), 1);
  const found = tf.div<tf.Tensor2D>(tf.matMul(weights, points, true), masses);
  if (!before.vectors) return { centroids, memberships, vectors: found };

  const order = without.includes('alignment')
    ? new Int32Array(centroids.rows).map((_, cluster) => cluster)
    : matchRows(before.vectors, found);
  const aligned = gatherRows(found, order);
  const permutation = new Float32Array(order.length ** 2);
  order.forEach((old, cluster) => {
    permutation[old * order.length + cluster] = 1;
  });
  return {
    centroids: selectRows(centroids, order),
    memberships: tf.matMul(memberships, tf.tensor2d(permutation, [order.length, order.length])),
    vectors: fuse(before.vectors, aligned, settings),
    change: clusterChange(before.vectors, aligned),
  };
}
