// A function for each operation: V8 allocates registers badly in one large function.
import { mapRows } from './map';
import * as is from './operations';

export function copyMap(block: usize): void {
  inline.always(mapRows(is.copy, block));
}
export function absMap(block: usize): void {
  inline.always(mapRows(is.abs, block));
}
export function sqrtMap(block: usize): void {
  inline.always(mapRows(is.sqrt, block));
}
export function rsqrtMap(block: usize): void {
  inline.always(mapRows(is.rsqrt, block));
}
export function logMap(block: usize): void {
  inline.always(mapRows(is.log, block));
}
export function log1pMap(block: usize): void {
  inline.always(mapRows(is.log1p, block));
}
export function softplusMap(block: usize): void {
  inline.always(mapRows(is.softplus, block));
}
export function sigmoidMap(block: usize): void {
  inline.always(mapRows(is.sigmoid, block));
}
export function tanhMap(block: usize): void {
  inline.always(mapRows(is.tanh, block));
}
export function addMap(block: usize): void {
  inline.always(mapRows(is.add, block));
}
export function subtractMap(block: usize): void {
  inline.always(mapRows(is.subtract, block));
}
export function multiplyMap(block: usize): void {
  inline.always(mapRows(is.multiply, block));
}
export function divideMap(block: usize): void {
  inline.always(mapRows(is.divide, block));
}
export function maximumMap(block: usize): void {
  inline.always(mapRows(is.maximum, block));
}
export function minimumMap(block: usize): void {
  inline.always(mapRows(is.minimum, block));
}
export function squaredDifferenceMap(block: usize): void {
  inline.always(mapRows(is.squaredDifference, block));
}
export function expDifferenceMap(block: usize): void {
  inline.always(mapRows(is.expDifference, block));
}
export function greaterMap(block: usize): void {
  inline.always(mapRows(is.greater, block));
}
export function greaterEqualMap(block: usize): void {
  inline.always(mapRows(is.greaterEqual, block));
}
export function equalMap(block: usize): void {
  inline.always(mapRows(is.equal, block));
}
export function sigmoidSlopeMap(block: usize): void {
  inline.always(mapRows(is.sigmoidSlope, block));
}
export function tanhSlopeMap(block: usize): void {
  inline.always(mapRows(is.tanhSlope, block));
}
export function selectMap(block: usize): void {
  inline.always(mapRows(is.select, block));
}
export function clipMap(block: usize): void {
  inline.always(mapRows(is.clip, block));
}
export function multiplyThreeMap(block: usize): void {
  inline.always(mapRows(is.multiplyThree, block));
}
export function multiplyAddMap(block: usize): void {
  inline.always(mapRows(is.multiplyAdd, block));
}
export function scaledDifferenceMap(block: usize): void {
  inline.always(mapRows(is.scaledDifference, block));
}
export function lerpMap(block: usize): void {
  inline.always(mapRows(is.lerp, block));
}
export function leakMap(block: usize): void {
  inline.always(mapRows(is.leak, block));
}
export function waveMap(block: usize): void {
  inline.always(mapRows(is.wave, block));
}
export function dropoutMap(block: usize): void {
  inline.always(mapRows(is.dropout, block));
}
