import type { Random } from '@driftgraph/core';
import { addRows, clear, mapArrays, multiply } from '@driftgraph/kernels/internal';

/** Some weights, and room for their gradient. Every array here is in the kernels' memory. */
export interface Block {
  values: Float32Array;
  gradient: Float32Array;
}

const whole = (data: Float32Array, length: number) => ({
  data: data.subarray(0, length),
  offset: 0,
  steps: [1],
});
/** Only a batch's products are worth sharing among threads. */
const ALONE = { threads: 1 };

export function rectify(values: Float32Array, length: number): void {
  const view = whole(values, length);
  mapArrays('maximum', [length], view, [view, 0], ALONE);
}

/** Takes a gradient back through `rectify`, which gave `values`. */
export function rectifyBack(gradient: Float32Array, values: Float32Array, length: number): void {
  const view = whole(gradient, length);
  mapArrays('leak', [length], view, [whole(values, length), view, 0], ALONE);
}

/** A dense layer. Its block holds the weights, and then the bias as one more row. */
export class Dense {
  readonly #block: Block;
  readonly #inputs: number;
  readonly #outputs: number;
  readonly #threads: number;

  constructor(block: Block, inputs: number, outputs: number, threads: number) {
    this.#block = block;
    this.#inputs = inputs;
    this.#outputs = outputs;
    this.#threads = threads;
  }

  randomise(random: Random): void {
    for (let at = 0; at < this.#inputs * this.#outputs; at++) {
      this.#block.values[at] = random.normal() / Math.sqrt(this.#inputs);
    }
  }

  forward(out: Float32Array, input: Float32Array, rows: number): void {
    const { values } = this.#block;
    const [inner, columns] = [this.#inputs, this.#outputs];
    const bias = values.subarray(inner * columns);
    multiply(out, input, values, { rows, inner, columns, bias, threads: this.#threads });
  }

  /** Sets the layer's own gradient. `zeros` has a 0 for each row. */
  learn(input: Float32Array, outGradient: Float32Array, rows: number, zeros: Int32Array): void {
    const { gradient } = this.#block;
    const [inputs, columns] = [this.#inputs, this.#outputs];
    const product = {
      rows: inputs,
      inner: rows,
      columns,
      transposeLeft: true,
      threads: this.#threads,
    };
    multiply(gradient, input, outGradient, product);
    const bias = gradient.subarray(inputs * columns);
    clear(bias);
    addRows(bias, zeros, outGradient, null, rows, columns);
  }

  /** Adds to the gradient of the input. */
  back(inputGradient: Float32Array, outGradient: Float32Array, rows: number): void {
    const shape = { rows, inner: this.#outputs, columns: this.#inputs };
    const product = { ...shape, transposeRight: true, add: true, threads: this.#threads };
    multiply(inputGradient, outGradient, this.#block.values, product);
  }
}
