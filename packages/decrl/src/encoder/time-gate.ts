import { lerp, linearDuring, normalise, type Parameters, tf } from '@driftgraph/tensor';
import { affine } from './layers.ts';

/** Equation 12: the time residual gate, which keeps part of a step's input. */
export function timeGate(
  parameters: Parameters,
  name: string,
  width: number,
): (input: tf.Tensor2D, findUpdate: () => tf.Tensor2D) => tf.Tensor2D {
  const gate = affine(parameters, name, width, width);
  return (input, findUpdate) => {
    // Clustering keeps only one thread busy, so the others find the gate in that time.
    const [logits, update] = linearDuring(input, gate, findUpdate);
    return normalise(lerp(update, input, tf.sigmoid(logits)));
  };
}
