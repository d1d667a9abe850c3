import {
  addToRows,
  dense,
  normalise,
  type Parameters,
  sparseProduct,
  tf,
} from '@driftgraph/tensor';
import { presetOf } from '../presets.ts';
import type { Settings } from '../settings.ts';
import type { WindowStep } from './window.ts';

const SLOPE = 11 / 48;

/** Equation 1: relation-aware graph convolution. Messages are averaged before they meet W1. */
export function graphConvolution(
  parameters: Parameters,
  settings: Settings,
): (entities: tf.Tensor2D, relations: tf.Tensor2D, step: WindowStep) => tf.Tensor2D {
  const { dimensions, layers } = settings;
  const identity = new Float32Array(dimensions ** 2).map((_, at) => +(at % (dimensions + 1) === 0));
  // Placed entities have meaningful base vectors, which the self-loop should pass on as they are.
  const starts = {
    messages: undefined,
    self: presetOf(settings).placesEntities ? identity : undefined,
  };
  const weights = Array.from({ length: layers }, (_, layer) =>
    Object.entries(starts).map(([name, weights]) =>
      dense(parameters, `convolution.${layer}.${name}`, dimensions, dimensions, {
        weights,
        bias: false,
      }),
    ),
  );
  return (entities, relations, { active, neighbours, edges }) => {
    const meanRelation = sparseProduct(relations, edges, active.length);
    let x = entities;
    for (const [messages, self] of weights) {
      const mean = tf.add<tf.Tensor2D>(sparseProduct(x, neighbours, active.length), meanRelation);
      x = tf.leakyRelu(addToRows<tf.Tensor2D>(self(x), active, messages(mean)), SLOPE);
    }
    return normalise(x);
  };
}
