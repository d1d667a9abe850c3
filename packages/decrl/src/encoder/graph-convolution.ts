import {
  dense,
  normalise,
  type Parameters,
  segmentSum,
  sparseProduct,
  tf,
} from '@driftgraph/tensor';
import type { Settings } from '../settings.ts';
import type { WindowStep } from './window.ts';

const SLOPE = 11 / 48;

/** Equation 1: relation-aware graph convolution. Messages are averaged before they meet W1. */
export function graphConvolution(
  parameters: Parameters,
  { dimensions, layers }: Settings,
): (entities: tf.Tensor2D, relations: tf.Tensor2D, step: WindowStep) => tf.Tensor2D {
  const weights = Array.from({ length: layers }, (_, layer) =>
    ['messages', 'self'].map((name) =>
      dense(parameters, `convolution.${layer}.${name}`, dimensions, dimensions, { bias: false }),
    ),
  );
  return (entities, relations, { rows, active, neighbours, edges }) => {
    const meanRelation = sparseProduct(relations, edges, active.length);
    let x = entities;
    for (const [messages, self] of weights) {
      const mean = tf.add(sparseProduct(x, neighbours, active.length), meanRelation);
      x = tf.leakyRelu(
        tf.add<tf.Tensor2D>(segmentSum(messages(mean), active, rows), self(x)),
        SLOPE,
      );
    }
    return normalise(x);
  };
}
