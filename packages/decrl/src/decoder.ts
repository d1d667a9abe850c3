import { batchNorm, type Parameters, rectifiedLinear, tf } from '@driftgraph/tensor';
import { type Affine, affine } from './encoder/layers.ts';
import type { Settings } from './settings.ts';

/** Dropout with a new mask at each call. Only training has one. */
export type Drop = <T extends tf.Tensor>(x: T) => T;

const TAPS = 3;

/** The convolution's inputs: a column for each position of each query, and a row for each tap of each channel. */
function unfold(stacked: tf.Tensor): tf.Tensor2D {
  const [rows, width] = stacked.shape;
  const padded = tf.pad(tf.transpose(stacked, [2, 0, 1]), [
    [0, 0],
    [0, 0],
    [1, 1],
  ]);
  const taps = Array.from({ length: TAPS }, (_, tap) =>
    tf.slice(padded, [0, 0, tap], [2, rows, width]),
  );
  return tf.reshape(tf.concat(taps), [2 * TAPS, rows * width]);
}

/** The moments of each map, from those of the few taps that it is a linear function of. */
function momentsOfMaps(taps: tf.Tensor2D, { weights, bias }: Affine) {
  const count = taps.shape[1];
  const means = tf.mean(taps, 1, true);
  const centred = tf.sub(taps, means);
  const covariances = tf.div(tf.matMul(centred, centred, false, true), count);
  return {
    mean: tf.add(tf.sum(tf.mul(means, weights), 0), bias),
    variance: tf.relu(tf.sum(tf.mul(tf.matMul(covariances, weights), weights), 0)),
    count,
  };
}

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
    const taps = unfold(thin(normInput(tf.stack([first, second], 2), training)));
    // The maps are large, so their normalisation and bias go into the kernels, with a tap of ones.
    const { gain, offset } = normMaps.fold(training ? momentsOfMaps(taps, convolve) : undefined);
    const bias = tf.expandDims(tf.add(tf.mul(convolve.bias, gain), offset));
    const maps = tf.matMul(
      tf.pad(
        taps,
        [
          [0, 1],
          [0, 0],
        ],
        1,
      ),
      tf.concat([tf.mul(convolve.weights, gain), bias]),
      true,
    );
    const flat = tf.reshape<tf.Rank.R2>(thin(maps), [rows, width * kernels]);
    const output = rectifiedLinear(flat, project.weights, project.bias);
    return tf.relu(normOutput(thin(output), training));
  };
}
