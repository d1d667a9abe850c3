import { deriveSeed, InputError, Random, type State } from '@driftgraph/core';
import * as tf from '@tensorflow/tfjs-core';

/** A constant, the values themselves, or a draw: normal with this deviation, or uniform within ±. */
export type Initial = number | ArrayLike<number> | { normal: number } | { uniform: number };

function initialValues(size: number, initial: Initial, random: Random): Float32Array {
  if (typeof initial === 'number') return new Float32Array(size).fill(initial);
  if ('length' in initial) return Float32Array.from(initial);
  const values = new Float32Array(size);
  for (let i = 0; i < size; i++) {
    values[i] =
      'normal' in initial
        ? initial.normal * random.normal()
        : initial.uniform * (2 * random.next() - 1);
  }
  return values;
}

/** One model's variables. Names need only be unique within it. */
export class Parameters {
  readonly #seed: number;
  readonly #variables = new Map<string, tf.Variable>();

  constructor(seed = 0) {
    this.#seed = seed;
  }

  /** Its draws depend on the seed and its name alone, so adding a variable changes no other. */
  create<R extends tf.Rank = tf.Rank>(
    name: string,
    shape: number[],
    initial: Initial,
    { trainable = true }: { trainable?: boolean } = {},
  ): tf.Variable<R> {
    if (this.#variables.has(name)) throw new Error(`There is already a parameter "${name}".`);
    const random = new Random(Buffer.from(name).reduce(deriveSeed, this.#seed));
    const values = initialValues(tf.util.sizeFromShape(shape), initial, random);
    const variable = tf.tidy(() => tf.variable(tf.tensor<R>(values, shape as never), trainable));
    this.#variables.set(name, variable);
    return variable;
  }

  /** The variables that an optimiser moves, by name. */
  get trainable(): Map<string, tf.Variable> {
    return new Map([...this.#variables].filter(([, variable]) => variable.trainable));
  }

  /** A copy of every variable, under its name. */
  async save(): Promise<State> {
    const state: State = {};
    for (const [name, variable] of this.#variables) state[name] = (await variable.data()).slice();
    return state;
  }

  /** Other keys are ignored. A table saved with fewer rows keeps its own later rows. */
  restore(state: State): void {
    for (const [name, variable] of this.#variables) {
      const saved = state[name];
      const width = tf.util.sizeFromShape(variable.shape.slice(1));
      if (!saved || saved.length > variable.size || saved.length % width > 0) {
        throw new InputError(
          `The saved model has no "${name}" that fits the shape [${variable.shape}]. Load it with the options it was trained with.`,
        );
      }
      tf.tidy(() => {
        const head = tf.tensor1d(Float32Array.from(saved));
        const tail = tf.slice(tf.reshape(variable, [variable.size]), saved.length);
        variable.assign(tf.reshape(tf.concat([head, tail]), variable.shape));
      });
    }
  }

  dispose(): void {
    for (const variable of this.#variables.values()) variable.dispose();
    this.#variables.clear();
  }
}
