import { dense, dropout, gatherRows, type Parameters, tf } from '@driftgraph/tensor';
import type { Neighbourhoods } from './neighbourhoods.ts';
import type { TimeCode } from './time-code.ts';

export type Attention = (
  /** The states of the different nodes, and each query's row among them. */
  own: { states: tf.Tensor; rows: Int32Array },
  neighbourhoods: Neighbourhoods,
  atKnots: tf.Tensor,
  dropoutSeed?: number,
) => {
  /** a_i: the heads' values, joined. */
  joined: tf.Tensor;
  /** The first head's weighted mean of the encounters, before its value weights. */
  mean: tf.Tensor;
};

interface AttentionShape {
  readonly ownWidth: number;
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
  { ownWidth, inputs, heads, headWidth, dropout: rate }: AttentionShape,
): Attention {
  const width = heads * headWidth;
  // The query's φ(0) is a constant, which its bias stands for.
  const query = dense(parameters, 'attention.query', ownWidth, width);
  const keyWeights = time.weights('attention.key', inputs, width);
  const valueWeights = time.weights('attention.value', inputs, width);
  const byHead = (x: tf.Tensor) => swapFirstAxes(tf.reshape(x, [-1, heads, headWidth]));

  return (own, { encounters, padding }, atKnots, dropoutSeed) => {
    const keys = byHead(tf.mul(keyWeights(atKnots), headWidth ** -0.5));
    const ofNodes = tf.matMul(byHead(query(own.states)), keys, false, true);
    const probes = gatherRows(swapFirstAxes(ofNodes), own.rows);
    let shares = tf.softmax(tf.add(tf.matMul(probes, encounters, false, true), padding));
    if (dropoutSeed !== undefined) shares = dropout(shares, rate, dropoutSeed);
    const mixed = swapFirstAxes(tf.matMul(shares, encounters));
    const values = tf.matMul(mixed, byHead(valueWeights(atKnots)));
    return {
      joined: tf.reshape(swapFirstAxes(values), [-1, width]),
      mean: tf.squeeze(tf.slice(mixed, 0, 1), [0]),
    };
  };
}
