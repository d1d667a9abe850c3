import { batchNorm, type Parameters, tf } from '@driftgraph/tensor';
import { affine } from './encoder/layers.ts';
import type { Settings } from './settings.ts';

/** Dropout with a new mask at each call. Only training has one. */
export type Drop = <T extends tf.Tensor>(x: T) => T;

const TAPS = 3;

/** ConvTransE: a convolution along two stacked vectors, then a dense layer. Channels come last. */
export function convTransE(
  parameters: Parameters,
  { dimensions: width, kernels }: Settings,
): (first: tf.Tensor2D, second: tf.Tensor2D, drop?: Drop) => tf.Tensor2D {
  const normInput = batchNorm(parameters, 'decoder.inputNorm', 2);
  const convolve = affine(parameters, 'decoder.kernels', 2 * TAPS, kernels);
  const normMaps = batchNorm(parameters, 'decoder.mapNorm', kernels);
  const project = affine(parameters, 'decoder.dense', width * kernels, width);
  const normOutput = batchNorm(parameters, 'decoder.outputNorm', width);

  return (first, second, drop) => {
    const training = drop !== undefined;
    const thin: Drop = drop ?? ((x) => x);
    const [rows] = first.shape;
    const stacked = thin(normInput(tf.stack([first, second], 2), training));
    const padded = tf.pad(tf.reshape(stacked, [rows, 2 * width]), [
      [0, 0],
      [2, 2],
    ]);
    const taps = Array.from({ length: TAPS }, (_, tap) =>
      tf.reshape(tf.slice(padded, [0, 2 * tap], [rows, 2 * width]), [rows * width, 2]),
    );
    const maps = thin(tf.relu(normMaps(convolve(tf.concat(taps, 1)), training)));
    const output = project(tf.reshape<tf.Rank.R2>(maps, [rows, width * kernels]));
    return tf.relu(normOutput(thin(output), training));
  };
}
