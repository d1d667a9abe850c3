import { attend, dense, dropout, type Items, type Parameters, tf } from '@driftgraph/tensor';
import type { TimeCode } from './time-code.ts';

export type Attention = (
  /** The states of the different nodes, and each query's row among them. */
  own: { states: tf.Tensor; rows: Int32Array },
  neighbourhoods: Items,
  atKnots: tf.Tensor,
  dropoutSeed?: number,
) => {
  /** a_i: the heads' values, joined. */
  joined: tf.Tensor;
  /** The first head's weighted mean of the partners' h⁰ without the node features, before its value weights. */
  mean: tf.Tensor;
};

interface AttentionShape {
  readonly ownWidth: number;
  readonly memoryWidth: number;
  /** The width of an encounter, without its gap. */
  readonly inputs: number;
  readonly heads: number;
  readonly headWidth: number;
  readonly dropout: number;
}

const swapFirstAxes = (x: tf.Tensor) => tf.transpose(x, [1, 0, 2]);

/**
 * Multi-head attention over each query's own events. As q·(Kx) = (Kᵀq)·x and Σ a(Vx) = V(Σ ax),
 * the key and value weights are applied once for a node and for a query, and not for each event.
 */
export function temporalAttention(
  parameters: Parameters,
  time: TimeCode,
  { ownWidth, memoryWidth, inputs, heads, headWidth, dropout: rate }: AttentionShape,
): Attention {
  const width = heads * headWidth;
  // The query's φ(0) is a constant, which its bias stands for.
  const query = dense(parameters, 'attention.query', ownWidth, width);
  const keyWeights = time.weights('attention.key', inputs, width);
  const valueWeights = time.weights('attention.value', inputs, width);
  const byHead = (x: tf.Tensor) => swapFirstAxes(tf.reshape(x, [-1, heads, headWidth]));

  return (own, neighbourhoods, atKnots, dropoutSeed) => {
    const [queries, places] = neighbourhoods.lists.shape as number[];
    const keys = byHead(tf.mul(keyWeights(atKnots), headWidth ** -0.5));
    const probes = tf.matMul(byHead(query(own.states)), keys, false, true);
    const kept =
      dropoutSeed === undefined
        ? undefined
        : dropout(tf.fill([queries, heads, places], 1), rate, dropoutSeed);
    const means = attend(probes, own.rows, neighbourhoods, kept);
    // Taken before the values, so that its gradient is added to theirs in place.
    const mean = tf.reshape(tf.slice(means, 0, [1, queries, memoryWidth]), [queries, memoryWidth]);
    const values = tf.matMul(means, byHead(valueWeights(atKnots)));
    return { joined: tf.reshape(swapFirstAxes(values), [queries, width]), mean };
  };
}
