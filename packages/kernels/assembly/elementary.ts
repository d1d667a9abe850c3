// Elementary functions on four lanes, within a few units in the last place.

export function all(value: f32): v128 {
  return f32x4.splat(value);
}

/** One step of Horner's rule. */
function horner(sum: v128, x: v128, coefficient: f32): v128 {
  return f32x4.add(f32x4.mul(sum, x), all(coefficient));
}

/** Results too small to be normal are 0: subnormal numbers are slow on many processors. */
export function exp(value: v128): v128 {
  const x = f32x4.pmax(f32x4.pmin(value, all(88.9)), all(-87.3));
  // Adding 1.5 × 2²³ rounds to a whole number, and leaves that number in the low bits.
  const shifted = horner(x, all(Mathf.LOG2E), 12582912);
  const twos = f32x4.sub(shifted, all(12582912));
  let rest = f32x4.sub(x, f32x4.mul(twos, all(0.693359375)));
  rest = f32x4.add(rest, f32x4.mul(twos, all(2.1219444e-4)));
  // Twice the Taylor series times half the power of two, so that 2¹²⁸ never has to be held.
  let sum = horner(all(2.0 / 720), rest, 2.0 / 120);
  sum = horner(horner(sum, rest, 2.0 / 24), rest, 2.0 / 6);
  sum = horner(horner(horner(sum, rest, 1), rest, 2), rest, 2);
  return f32x4.mul(sum, i32x4.shl(i32x4.add(shifted, i32x4.splat(126)), 23));
}

export function log(x: v128): v128 {
  const subnormal = f32x4.lt(x, all(f32.MIN_NORMAL_VALUE));
  const normal = v128.bitselect(f32x4.mul(x, all(8388608)), x, subnormal);
  // x = 2^twos × m, with m from √½ to √2, and ln m = 2 artanh((m − 1) / (m + 1)).
  const twos = i32x4.shr_s(i32x4.sub(normal, all(Mathf.SQRT1_2)), 23);
  const m = i32x4.sub(normal, i32x4.shl(twos, 23));
  const ratio = f32x4.div(f32x4.sub(m, all(1)), f32x4.add(m, all(1)));
  const square = f32x4.mul(ratio, ratio);
  let sum = horner(horner(all(2.0 / 9), square, 2.0 / 7), square, 2.0 / 5);
  sum = horner(horner(sum, square, 2.0 / 3), square, 2);
  const power = f32x4.sub(f32x4.convert_i32x4_s(twos), v128.and(subnormal, all(23)));
  const result = f32x4.add(f32x4.mul(sum, ratio), f32x4.mul(power, all(Mathf.LN2)));
  const usual = v128.and(f32x4.gt(x, all(0)), f32x4.lt(x, all(Infinity)));
  // The square root is NaN for negative numbers and NaN, and infinite for infinity.
  const unusual = v128.bitselect(all(-Infinity), f32x4.sqrt(x), f32x4.eq(x, all(0)));
  return v128.bitselect(result, unusual, usual);
}

export function log1p(x: v128): v128 {
  const sum = f32x4.add(x, all(1));
  // This undoes the rounding of the sum. `pmin` turns the NaN of ∞ / ∞ into a number.
  const correction = f32x4.pmin(all(2), f32x4.div(x, f32x4.sub(sum, all(1))));
  return v128.bitselect(x, f32x4.mul(inline.always(log(sum)), correction), f32x4.eq(sum, all(1)));
}

export function tanh(x: v128): v128 {
  const square = f32x4.mul(x, x);
  let sum = horner(horner(all(62.0 / 2835), square, -17.0 / 315), square, 2.0 / 15);
  sum = horner(horner(sum, square, -1.0 / 3), square, 1);
  const power = inline.always(exp(f32x4.add(x, x)));
  const far = f32x4.sub(all(1), f32x4.div(all(2), f32x4.add(power, all(1))));
  return v128.bitselect(f32x4.mul(sum, x), far, f32x4.lt(square, all(0.09)));
}

/** The low two lanes' x / 2π + phase, less whole turns. Time codes need the double precision. */
function partOfTurn(x: v128, phase: v128): v128 {
  const scaled = f64x2.mul(f64x2.promote_low_f32x4(x), f64x2.splat(0.5 / Math.PI));
  const turns = f64x2.add(scaled, f64x2.promote_low_f32x4(phase));
  return f32x4.demote_f64x2_zero(f64x2.sub(turns, f64x2.nearest(turns)));
}

/** sin(x + 2π × phase), for a phase that is the same in all lanes. */
export function sine(x: v128, phase: v128): v128 {
  const low = inline.always(partOfTurn(x, phase));
  const high = inline.always(partOfTurn(f32x4.shuffle(x, x, 2, 3, 2, 3), phase));
  const turns = f32x4.shuffle(low, high, 0, 1, 4, 5);
  const size = f32x4.abs(turns);
  const angle = f32x4.mul(f32x4.pmin(size, f32x4.sub(all(0.5), size)), all(2 * Mathf.PI));
  const square = f32x4.mul(angle, angle);
  let sum = horner(horner(all(-1.0 / 39916800), square, 1.0 / 362880), square, -1.0 / 5040);
  sum = horner(horner(horner(sum, square, 1.0 / 120), square, -1.0 / 6), square, 1);
  return v128.xor(f32x4.pmin(f32x4.mul(sum, angle), all(1)), v128.xor(turns, size));
}

/** Uniform in [0, 1), fixed by each lane's position and key. */
export function uniform(position: v128, key: v128): v128 {
  let bits = v128.xor(i32x4.mul(position, i32x4.splat(0x9e3779b9)), key);
  bits = i32x4.mul(v128.xor(bits, i32x4.shr_u(bits, 16)), i32x4.splat(0x21f0aaad));
  bits = i32x4.mul(v128.xor(bits, i32x4.shr_u(bits, 15)), i32x4.splat(0x735a2d97));
  return f32x4.sub(v128.or(i32x4.shr_u(bits, 9), all(1)), all(1));
}
