import { type Parameters, segmentSum, tf } from '@driftgraph/tensor';
import type { Settings } from '../settings.ts';
import type { Correlations } from './correlation-encoder.ts';
import { affine } from './layers.ts';

/** Equations 10 and 11: message passing on the fully connected graph of clusters. */
export function clusterMessagePassing(
  parameters: Parameters,
  { dimensions, clusters: count }: Settings,
): (clusters: tf.Tensor2D, correlations: Correlations) => tf.Tensor2D {
  const update = affine(parameters, 'clusterUpdate', 2 * dimensions, dimensions);
  return (clusters, { receivers, vectors, strengths }) => {
    const total = segmentSum(tf.mul(vectors, strengths), receivers, count);
    const mean = tf.mul(total, 1 / Math.max(count - 1, 1));
    return tf.add(clusters, update(tf.concat([clusters, mean], 1)));
  };
}
