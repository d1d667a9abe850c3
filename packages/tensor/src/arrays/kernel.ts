import type * as tf from '@tensorflow/tfjs-core';

export type Inputs = Record<string, tf.Tensor>;

/** A kernel whose attributes are those that TensorFlow.js declares. Undefined: let the plain one run. */
export type Kernel = (inputs: Inputs, attributes: never) => tf.Tensor | tf.Tensor[] | undefined;
