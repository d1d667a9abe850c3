import type { PairQueries } from '@driftgraph/backbone';
import { dense, gatherRows, type Parameters, rowDots, tf } from '@driftgraph/tensor';

/** For each pair: λ before its sigmoid, and the sizes of its α and β. */
export type Intensity = (
  embeddings: tf.Tensor,
  pairs: PairQueries,
) => { logits: tf.Tensor; adaptation: () => tf.Tensor };

const SLOPE = 0.01;
/** Keeps a norm's gradient finite at 0. */
const TINY = 1e-12;

/**
 * λ = σ(w·(z_i − z_j)² + b), where each pair adapts a shared prior: (w, b) = θ ⊙ (1 + α) + β.
 * α and β read the two embeddings through a projection to `width` columns.
 */
export function intensity(parameters: Parameters, columns: number, width: number): Intensity {
  const summarise = dense(parameters, 'event.summary', columns, width, { bias: false });
  const adapted = (name: string, size: number, initial: number) => {
    const prior = parameters.create(`event.${name}.prior`, [size], initial);
    const [scaling, shifting] = ['scale', 'shift'].map((part) =>
      dense(parameters, `event.${name}.${part}`, 2 * width, size),
    );
    return (pairs: tf.Tensor) => {
      const [alpha, beta] = [scaling, shifting].map((layer) => tf.leakyRelu(layer(pairs), SLOPE));
      return { value: tf.add(tf.mul(tf.add(alpha, 1), prior), beta), changes: [alpha, beta] };
    };
  };
  // The prior starts as a plain distance, with even odds between near and unrelated rows.
  const weightsOf = adapted('weights', columns, -2);
  const biasOf = adapted('bias', 1, 2);

  return (embeddings, { sources, targets }) => {
    const summaries = summarise(embeddings);
    const pairs = tf.concat([gatherRows(summaries, sources), gatherRows(summaries, targets)], 1);
    const [weights, bias] = [weightsOf(pairs), biasOf(pairs)];
    const gaps = tf.square(
      tf.sub(gatherRows(embeddings, sources), gatherRows(embeddings, targets)),
    );
    const norm = (x: tf.Tensor) => tf.sqrt(tf.add(rowDots(x, x), TINY));
    return {
      logits: tf.add(tf.div(rowDots(weights.value, gaps), columns), tf.reshape(bias.value, [-1])),
      adaptation: () => tf.addN([...weights.changes, ...bias.changes].map(norm)),
    };
  };
}
