import { lerp, type tf } from '@driftgraph/tensor';
import type { Settings } from '../settings.ts';

/** Equation 5: each cluster keeps a share β of its past. */
export function fuse(past: tf.Tensor2D, now: tf.Tensor2D, settings: Settings): tf.Tensor2D {
  return settings.without.includes('fusion') ? now : lerp(now, past, settings.fusion);
}
