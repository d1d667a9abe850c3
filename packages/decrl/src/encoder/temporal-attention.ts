import { dense, type Parameters, tf } from '@driftgraph/tensor';

/** Equation 13: gives Φ for a window of `length` snapshots, a row for each, oldest first. */
export function timeCode(parameters: Parameters, width: number): (length: number) => tf.Tensor2D {
  const count = width / 2;
  const start = Array.from({ length: count }, (_, i) => 1e-3 ** (i / Math.max(count - 1, 1)));
  const frequencies = parameters.create('frequencies', [1, count], start);
  return (length) => {
    const ages = Float32Array.from({ length }, (_, step) => length - step);
    const angles = tf.matMul(tf.tensor2d(ages, [length, 1]), frequencies);
    return tf.mul(tf.concat([tf.cos(angles), tf.sin(angles)], 1), width ** -0.5);
  };
}

/** Equation 14: the last state attends to the window. The query meets Wk, so no state's key is formed. */
export function temporalAttention(
  parameters: Parameters,
  name: string,
  width: number,
): (states: tf.Tensor2D[], code: tf.Tensor2D) => tf.Tensor2D {
  const query = dense(parameters, `${name}.query`, 2 * width, width, { bias: false });
  const key = dense(parameters, `${name}.key`, 2 * width, width, { bias: false });
  return (states, code) => {
    const { length } = states;
    const [rows] = states[0].shape;
    const [byState, byTime] = tf.split(query.weights, 2);
    const queries = tf.add(
      tf.matMul(states[length - 1], byState),
      tf.matMul(tf.slice(code, length - 1, 1), byTime),
    );
    const scaled = tf.mul(queries, width ** -0.5);
    const [ofState, ofTime] = tf.split(key.weights, 2);
    const forState = tf.matMul(scaled, ofState, false, true);
    const values = tf.reshape(tf.concat(states, 1), [rows, length, width]);
    const scores = tf.add(
      tf.matMul(tf.reshape(forState, [rows, 1, width]), values, false, true),
      tf.reshape(tf.matMul(scaled, tf.matMul(code, ofTime), false, true), [rows, 1, length]),
    );
    return tf.reshape(tf.matMul(tf.softmax(scores), values), [rows, width]);
  };
}
