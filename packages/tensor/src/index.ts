import './register.ts';

export * as tf from '@tensorflow/tfjs-core';
export { Adam, type AdamOptions } from './adam.ts';
export { attend, type Items } from './attention.ts';
export { type BatchNorm, batchNorm } from './batch-norm.ts';
export {
  type Dense,
  type DenseOptions,
  dense,
  linear,
  linearDuring,
  rectifiedLinear,
} from './dense.ts';
export { currentDevice, type Device, type DeviceOptions, useDevice } from './devices/use-device.ts';
export { type Dropout, dropout, lerp } from './element-ops.ts';
export { type ExtraGradient, evaluate, type ForwardPass, minimiseWithExtra } from './extra-loss.ts';
export { joinParts, type Part } from './join-parts.ts';
export { pairLoss } from './pair-loss.ts';
export { type Initial, Parameters } from './parameters.ts';
export {
  addToRows,
  gatherRows,
  normalise,
  type Rows,
  rowDots,
  segmentSum,
  sparseProduct,
} from './row-ops.ts';
export { stopGradient } from './tape.ts';
export { toTensor, writeTensor } from './to-tensor.ts';
