import type { RecentNeighbours } from '@driftgraph/backbone';
import { type Batch, SOURCE } from '@driftgraph/temporal-graph';
import { dense, gatherRows, type Parameters, tf } from '@driftgraph/tensor';

/** The loss, summed over a batch. `rows` gives each entry of `batch.nodes` its row of `embeddings`. */
export type NodeDynamics = (embeddings: tf.Tensor, batch: Batch, rows: Int32Array) => tf.Tensor;

/** How badly each source's embedding estimates its number of events at the sample's time. */
export function nodeDynamics(
  parameters: Parameters,
  columns: number,
  neighbours: RecentNeighbours,
): NodeDynamics {
  const estimate = dense(parameters, 'dynamics', columns, 1, { bias: 1 });
  return (embeddings, { size, stride, nodes, times, weights }, rows) => {
    const sourceRows = new Int32Array(size).map((_, sample) => rows[sample * stride + SOURCE]);
    const counts = new Float32Array(size).map((_, sample) =>
      neighbours.countAt(nodes[sample * stride + SOURCE], times[sample]),
    );
    const estimates = tf.relu(tf.reshape(gatherRows(estimate(embeddings), sourceRows), [size]));
    const errors = tf.abs(tf.sub(estimates, counts));
    const within = tf.minimum(errors, 1);
    const smoothL1 = tf.mul(within, tf.sub(errors, tf.mul(within, 0.5)));
    return tf.sum(tf.mul(smoothL1, weights.slice(0, size)));
  };
}
