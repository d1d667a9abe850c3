import type { State } from '@driftgraph/core';
import * as tf from '@tensorflow/tfjs-core';
import * as arrays from './arrays/arrays.ts';
import { type AdamStep, backend } from './arrays/backend.ts';
import { backpropagate } from './backpropagate.ts';
import { Parameters } from './parameters.ts';
import { hasPrimitives, isWritable, map } from './primitives.ts';

export interface AdamOptions {
  /** This times each parameter is added to its gradient, after clipping. Default 0. */
  weightDecay?: number;
  /** Gradients are scaled down until their joint norm is at most this. Default: no limit. */
  clipNorm?: number;
}

interface Slot {
  readonly variable: tf.Variable;
  readonly mean: tf.Variable;
  readonly square: tf.Variable;
}

function clippingScale(gradients: (tf.Tensor | undefined)[], limit: number): tf.Tensor {
  const squares = gradients.flatMap((x) => (x ? [map('multiply', [x, x], [])] : []));
  return tf.minimum(1, tf.div(limit, tf.sqrt(tf.addN([tf.scalar(0), ...squares]))));
}

function updateInPlace(
  slot: Slot,
  gradient: tf.Tensor,
  scale: tf.Tensor | undefined,
  step: AdamStep,
) {
  const [values, means, squares] = [slot.variable, slot.mean, slot.square].map((variable) => {
    if (!isWritable(variable)) variable.assign(arrays.map('copy', [variable]));
    return backend().floats(variable);
  });
  const own = isWritable(gradient) ? gradient : arrays.map('copy', [gradient]);
  const gradients = backend().floats(own);
  backend().adam(
    { values, means, squares, gradients, scale: scale && backend().floats(scale) },
    step,
  );
}

/** The learning rate, corrected for the moments' start at 0. */
const stepSize = ({ learningRate, step }: AdamStep): number =>
  (learningRate * Math.sqrt(1 - 0.999 ** step)) / (1 - 0.9 ** step);

function updateAnywhere(
  { variable, mean, square }: Slot,
  gradient: tf.Tensor,
  scale: tf.Tensor | undefined,
  step: AdamStep,
) {
  let total = scale ? tf.mul(gradient, scale) : gradient;
  if (step.weightDecay > 0) total = map('multiplyAdd', [variable, step.weightDecay, total]);
  mean.assign(map('lerp', [mean, total, 0.1]));
  square.assign(map('lerp', [square, tf.square(total), 0.001]));
  variable.assign(
    map('multiplyAdd', [tf.div(mean, tf.add(tf.sqrt(square), 1e-8)), -stepSize(step), variable]),
  );
}

/** Adam with β 0.9 and 0.999 and ε 1e-8. Create it after the last of its parameters. */
export class Adam {
  readonly #moments = new Parameters();
  readonly #slots: Slot[];
  readonly #options: AdamOptions;
  #steps = 0;

  constructor(parameters: Parameters, options: AdamOptions = {}) {
    this.#options = options;
    const moment = (name: string, { shape }: tf.Variable) =>
      this.#moments.create(`adam.${name}`, shape, 0, { trainable: false });
    this.#slots = [...parameters.trainable].map(([name, variable]) => ({
      variable,
      mean: moment(`mean.${name}`, variable),
      square: moment(`square.${name}`, variable),
    }));
  }

  /** One step down `loss`, and its value before the step. Tensors made in it are freed unless kept. */
  async minimise(loss: () => tf.Tensor, learningRate: number): Promise<number> {
    const value = tf.tidy(() => {
      const variables = this.#slots.map((slot) => slot.variable);
      const { value, gradients } = backpropagate(loss, variables);
      const { weightDecay = 0, clipNorm } = this.#options;
      const step = { learningRate, weightDecay, step: ++this.#steps };
      const scale = clipNorm === undefined ? undefined : clippingScale(gradients, clipNorm);
      const update = hasPrimitives() ? updateInPlace : updateAnywhere;
      for (const [i, gradient] of gradients.entries()) {
        if (gradient) tf.tidy(() => update(this.#slots[i], gradient, scale, step));
      }
      return value;
    });
    const [number] = await value.data();
    value.dispose();
    return number;
  }

  /** Its keys start with `adam.`, so it can share a state with the parameters. */
  async save(): Promise<State> {
    return { ...(await this.#moments.save()), 'adam.steps': Int32Array.of(this.#steps) };
  }

  restore(state: State): void {
    this.#moments.restore(state);
    this.#steps = state['adam.steps'][0];
  }

  dispose(): void {
    this.#moments.dispose();
  }
}
