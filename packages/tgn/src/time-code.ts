import { linear, type Parameters, tf } from '@driftgraph/tensor';

/**
 * The code φ is evaluated at knots one apart in ln(1 + gap), and interpolated between them. A gap
 * is then a constant row of shares, and φ folds into the weights that read it, once for a batch.
 */
export const KNOTS = 16;

/** Writes a gap's shares of the knots into zeros, from `out[at]` on. The gap is in ticks. */
export function writeGap(gap: number, out: Float32Array, at: number): void {
  const position = Math.min(Math.log1p(gap), KNOTS - 1);
  const below = Math.min(Math.floor(position), KNOTS - 2);
  out[at + below] = below + 1 - position;
  out[at + below + 1] = position - below;
}

/** φ(Δ) = cos(w ln(1 + Δ) + b), with w and b learned. */
export class TimeCode {
  readonly #parameters: Parameters;
  readonly #frequencies: tf.Variable;
  readonly #phases: tf.Variable;

  constructor(parameters: Parameters, width: number) {
    this.#parameters = parameters;
    const frequencies = Array.from({ length: width }, (_, k) => 2 * 0.02 ** (k / width));
    this.#frequencies = parameters.create('time.frequencies', [width], frequencies);
    this.#phases = parameters.create('time.phases', [width], { uniform: Math.PI });
  }

  /** φ at each knot. */
  atKnots(): tf.Tensor {
    const knots = tf.reshape(tf.range(0, KNOTS), [KNOTS, 1]);
    return tf.cos(tf.add(tf.mul(knots, this.#frequencies), this.#phases));
  }

  /** Creates weights for [x; φ(Δ)]. The result turns them into weights for [x; Δ's shares]. */
  weights(name: string, inputs: number, outputs: number): (atKnots: tf.Tensor) => tf.Tensor {
    const width = this.#phases.size;
    const initial = { uniform: (inputs + width) ** -0.5 };
    const forInputs = this.#parameters.create(`${name}.weights`, [inputs, outputs], initial);
    const forTime = this.#parameters.create(`${name}.time`, [width, outputs], initial);
    return (atKnots) => tf.concat([forInputs, linear(atKnots, forTime)]);
  }
}
