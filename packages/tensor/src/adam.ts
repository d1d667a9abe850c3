import type { State } from '@driftgraph/core';
import * as tf from '@tensorflow/tfjs-core';
import { Parameters } from './parameters.ts';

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
    const { weightDecay = 0, clipNorm = Infinity } = this.#options;
    const step = ++this.#steps;
    const size = (learningRate * Math.sqrt(1 - 0.999 ** step)) / (1 - 0.9 ** step);
    const value = tf.tidy(() => {
      const variables = this.#slots.map((slot) => slot.variable);
      const { value, grads } = tf.variableGrads(loss as () => tf.Scalar, variables);
      const norm = tf.sqrt(tf.addN(Object.values(grads).map((g) => tf.sum(tf.square(g)))));
      const scale = tf.minimum(1, tf.div(clipNorm, norm));
      for (const { variable, mean, square } of this.#slots) {
        if (!grads[variable.name]) continue;
        const gradient = tf.add(tf.mul(grads[variable.name], scale), tf.mul(variable, weightDecay));
        mean.assign(tf.add(tf.mul(mean, 0.9), tf.mul(gradient, 0.1)));
        square.assign(tf.add(tf.mul(square, 0.999), tf.mul(tf.square(gradient), 0.001)));
        variable.assign(
          tf.sub(variable, tf.div(tf.mul(mean, size), tf.add(tf.sqrt(square), 1e-8))),
        );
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
