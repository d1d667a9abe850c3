import { sparseProduct, tf } from '@driftgraph/tensor';
import type { WindowStep } from './window.ts';

/** For each of the step's relations, the mean of its vector and those of the entities in its events. */
export function poolRelations(
  entities: tf.Tensor2D,
  relations: tf.Tensor2D,
  { members, ownShares }: WindowStep,
): tf.Tensor2D {
  const own = tf.mul(relations, tf.tensor2d(ownShares, [ownShares.length, 1]));
  return tf.add(own, sparseProduct(entities, members, ownShares.length));
}
