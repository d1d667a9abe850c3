import {
  batchNorm,
  type Dropout,
  dropout,
  type Parameters,
  rectifiedLinear,
  tf,
} from '@driftgraph/tensor';
import { type Affine, affine } from './encoder/layers.ts';
import type { Settings } from './settings.ts';

/** Gives a dropout with a new mask at each call. Only training has one. */
export type Drop = () => Dropout;

const TAPS = 3;

/** The convolution's inputs: a column for each position of each query, and a row for each tap of each channel. */
function unfold(stacked: tf.Tensor): tf.Tensor2D {
  const [, rows, width] = stacked.shape;
  const padded = tf.pad(stacked, [
    [0, 0],
    [0, 0],
    [1, 1],
  ]);
  const taps = Array.from({ length: TAPS }, (_, tap) =>
    tf.slice(padded, [0, 0, tap], [2, rows, width]),
  );
  return tf.reshape(tf.concat(taps), [2 * TAPS, rows * width]);
}

/** The moments of each channel, which is a row. */
function momentsOfRows(channels: tf.Tensor) {
  const mean = tf.mean(channels, 1, true);
  const variance = tf.mean(tf.squaredDifference(channels, mean), 1);
  return { mean: tf.squeeze(mean), variance, count: channels.size / channels.shape[0] };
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

/** ConvTransE: a convolution along two stacked vectors, then a dense layer. */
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
    const thin = <T extends tf.Tensor>(x: T): T => {
      const mask = drop?.();
      return mask ? dropout(x, mask.rate, mask.seed) : x;
    };
    const [rows] = first.shape;
    // With its two channels last, each pass over the input would go two values at a time.
    const channels = tf.reshape(tf.concat([first, second]), [2, rows * width]);
    const input = normInput.fold(training ? momentsOfRows(channels) : undefined);
    const [slope, level] = [input.gain, input.offset].map((x) => tf.expandDims(x, 1));
    const normalised = tf.add(tf.mul(channels, slope), level);
    const taps = unfold(tf.reshape(thin(normalised), [2, rows, width]));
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
    const flat = tf.reshape<tf.Rank.R2>(maps, [rows, width * kernels]);
    const output = rectifiedLinear(flat, project.weights, project.bias, drop?.());
    return tf.relu(normOutput(thin(output), training));
  };
}
