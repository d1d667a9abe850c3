import { gatherRows, linear, type Parameters, rectifiedLinear, tf } from '@driftgraph/tensor';
import type { Settings } from '../settings.ts';
import { affine, matchRows } from './layers.ts';

/** A row for each ordered pair of different clusters. */
export interface Correlations {
  /** The cluster that each pair's message goes to. */
  readonly receivers: Int32Array;
  /** S */
  readonly vectors: tf.Tensor2D;
  /** q̂, one column. */
  readonly strengths: tf.Tensor | number;
}

const TAPS = 3;

/** Equations 7 to 9: the implicit correlations of the clusters, guided by the global graph's. */
export function correlationEncoder(
  parameters: Parameters,
  { dimensions: width, clusters: count, without }: Settings,
): (global: tf.Tensor2D) => (clusters: tf.Tensor2D) => Correlations {
  const hidden = affine(parameters, 'correlation.hidden', 2 * width, width);
  const output = affine(parameters, 'correlation.output', width, width);
  const strength = affine(parameters, 'correlation.strength', TAPS, 1);
  const pairs = new Int32Array(count ** 2)
    .map((_, pair) => pair)
    .filter((pair) => pair % (count + 1));
  const receivers = pairs.map((pair) => pair / count);
  const senders = pairs.map((pair) => pair % count);
  // The mean of a convolution is linear in its input: each outer tap just misses one end.
  const tapShares = new Float32Array(width * TAPS).fill(1 / width);
  tapShares[(width - 1) * TAPS] = tapShares[TAPS - 1] = 0;

  return (global) => {
    const [own, other] = tf.split(hidden.weights, 2);
    const taps = tf.tensor2d(tapShares, [width, TAPS]);
    const cosines = tf.reshape(tf.matMul(global, global, false, true), [count ** 2, 1]);
    const guidance = tf.mul(tf.add(cosines, 1), 0.5);
    return (clusters) => {
      const joined = tf.add<tf.Tensor2D>(
        gatherRows(linear(clusters, own, hidden.bias), receivers),
        gatherRows(linear(clusters, other), senders),
      );
      const vectors = tf.relu(rectifiedLinear(joined, output.weights, output.bias));
      if (without.includes('correlation')) return { receivers, vectors, strengths: 1 };
      const local = tf.sigmoid(strength(tf.matMul(vectors, taps)));
      if (without.includes('global-graph')) return { receivers, vectors, strengths: local };
      const match = matchRows(clusters, global);
      const matched = receivers.map(
        (receiver, pair) => match[receiver] * count + match[senders[pair]],
      );
      return { receivers, vectors, strengths: tf.mul(local, gatherRows(guidance, matched)) };
    };
  };
}
