import { dense, dropout, gatherRows, matMulListed, type Parameters, tf } from '@driftgraph/tensor';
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
  /** The first head's weighted mean of the partners' states, before its value weights. */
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

  return (own, { states, partners, details, padding }, atKnots, dropoutSeed) => {
    const keys = byHead(tf.mul(keyWeights(atKnots), headWidth ** -0.5));
    const ofNodes = swapFirstAxes(tf.matMul(byHead(query(own.states)), keys, false, true));
    const [forStates, forDetails] = tf
      .split(ofNodes, [ownWidth, -1], 2)
      .map((probes) => gatherRows(probes, own.rows));
    const scores = tf.add(
      matMulListed(forStates, states, partners, true),
      tf.matMul(forDetails, details, false, true),
    );
    let shares = tf.softmax(tf.add(scores, padding));
    if (dropoutSeed !== undefined) shares = dropout(shares, rate, dropoutSeed);
    const means = matMulListed(shares, states, partners);
    const mixed = swapFirstAxes(tf.concat([means, tf.matMul(shares, details)], 2));
    const values = tf.matMul(mixed, byHead(valueWeights(atKnots)));
    return {
      joined: tf.reshape(swapFirstAxes(values), [-1, width]),
      mean: tf.squeeze(tf.slice(means, 0, [-1, 1, -1]), [1]),
    };
  };
}
