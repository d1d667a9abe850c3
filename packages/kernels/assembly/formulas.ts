import { all, exp, log, log1p, sine, tanh, uniform } from './elementary';
import * as is from './operations';

function elementary(operation: i32, a: v128, b: v128, c: v128): v128 {
  if (operation === is.expDifference) return inline.always(exp(f32x4.sub(a, b)));
  if (operation === is.log) return inline.always(log(a));
  if (operation === is.log1p) return inline.always(log1p(a));
  if (operation === is.tanh) return inline.always(tanh(a));
  if (operation === is.wave) return f32x4.mul(b, inline.always(sine(a, c)));
  if (operation === is.sigmoid) {
    return f32x4.div(all(1), f32x4.add(all(1), inline.always(exp(f32x4.neg(a)))));
  }
  const tail = inline.always(exp(f32x4.neg(f32x4.abs(a))));
  return f32x4.add(f32x4.pmax(a, all(0)), inline.always(log1p(tail)));
}

/** Four results. `operation` is a constant wherever this is inlined, so one formula remains. */
export function evaluate(operation: i32, a: v128, b: v128, c: v128, position: usize): v128 {
  if (operation === is.copy) return a;
  if (operation === is.add) return f32x4.add(a, b);
  if (operation === is.subtract) return f32x4.sub(a, b);
  if (operation === is.multiply) return f32x4.mul(a, b);
  if (operation === is.divide) return f32x4.div(a, b);
  if (operation === is.maximum) return f32x4.max(a, b);
  if (operation === is.minimum) return f32x4.min(a, b);
  if (operation === is.squaredDifference) return f32x4.mul(f32x4.sub(a, b), f32x4.sub(a, b));
  if (operation === is.greater) return v128.and(f32x4.gt(a, b), all(1));
  if (operation === is.greaterEqual) return v128.and(f32x4.ge(a, b), all(1));
  if (operation === is.equal) return v128.and(f32x4.eq(a, b), all(1));
  if (operation === is.select) return v128.bitselect(c, b, f32x4.eq(a, all(0)));
  if (operation === is.clip) return f32x4.pmin(f32x4.pmax(a, b), c);
  if (operation === is.multiplyThree) return f32x4.mul(f32x4.mul(a, b), c);
  if (operation === is.multiplyAdd) return f32x4.add(f32x4.mul(a, b), c);
  if (operation === is.scaledDifference) return f32x4.mul(a, f32x4.sub(b, c));
  if (operation === is.lerp) return f32x4.add(a, f32x4.mul(c, f32x4.sub(b, a)));
  if (operation === is.leak) return v128.bitselect(b, f32x4.mul(b, c), f32x4.gt(a, all(0)));
  if (operation === is.abs) return f32x4.abs(a);
  if (operation === is.sqrt) return f32x4.sqrt(a);
  if (operation === is.rsqrt) return f32x4.div(all(1), f32x4.sqrt(a));
  if (operation === is.sigmoidSlope) return f32x4.mul(f32x4.mul(a, b), f32x4.sub(all(1), b));
  if (operation === is.tanhSlope) return f32x4.mul(a, f32x4.sub(all(1), f32x4.mul(b, b)));
  if (operation === is.dropout) {
    const positions = i32x4.add(i32x4.splat(i32(position)), i32x4(0, 4, 8, 12));
    const kept = f32x4.ge(inline.always(uniform(positions, c)), b);
    return v128.and(f32x4.div(a, f32x4.sub(all(1), b)), kept);
  }
  return inline.always(elementary(operation, a, b, c));
}
