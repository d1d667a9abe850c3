import { type Arena, addRows, clear, mapArrays } from '@driftgraph/kernels/internal';
import type { Block } from './layers.ts';
import type { Rows } from './lists.ts';

/** A feature that hardly varies in training is not blown up where it later does. */
const LEAST_SPREAD = 0.3;

/** Each feature's scale, then each one's shift, which standardise it over some of the batches. */
export function measureFeatures(batches: readonly Rows[], width: number): Float32Array {
  const [sums, squares] = [new Float64Array(width), new Float64Array(width)];
  let count = 0;
  for (const { features, count: rows } of batches.slice(0, 64)) {
    count += rows;
    for (let at = 0; at < rows * width; at++) {
      sums[at % width] += features[at];
      squares[at % width] += features[at] ** 2;
    }
  }
  const means = sums.map((sum) => sum / (count || 1));
  const scales = squares.map((sum, at) => {
    const variance = sum / (count || 1) - means[at] ** 2;
    return variance > 0
      ? 1 / Math.max(Math.sqrt(variance), LEAST_SPREAD * Math.sqrt(means[at] + 1))
      : 0;
  });
  return Float32Array.of(...scales, ...means.map((mean, at) => -mean * scales[at]));
}

/** Brings rows into the kernels' memory: their features standardised, and their tokens as lists. */
export class Inputs {
  readonly features: Float32Array;
  readonly #width: number;
  readonly #measures: Float32Array;
  readonly #converted: Float32Array;
  readonly #tokens: Int32Array;
  readonly #rows: Int32Array;
  readonly #weights: Float32Array;
  #tokenCount = 0;

  /** `measures` come from `measureFeatures`. There is room for so many rows and tokens. */
  constructor(arena: Arena, measures: Float32Array, rows: number, tokens: number) {
    this.#width = measures.length / 2;
    this.#measures = arena.float32(measures);
    this.#converted = new Float32Array(rows * this.#width);
    this.features = arena.float32(rows * this.#width);
    this.#tokens = arena.int32(tokens);
    this.#rows = arena.int32(tokens);
    this.#weights = arena.float32(tokens);
  }

  load(rows: Rows): void {
    const { count, tokenCount } = rows;
    const width = this.#width;
    // Converting into shared memory goes value by value, and takes three times as long as two copies.
    this.#converted.set(rows.features.subarray(0, count * width));
    this.features.set(this.#converted.subarray(0, count * width));
    const table = { data: this.features.subarray(0, count * width), offset: 0, steps: [width, 1] };
    const [scales, shifts] = [0, width].map((offset) => ({
      data: this.#measures,
      offset,
      steps: [0, 1],
    }));
    mapArrays('multiplyAdd', [count, width], table, [table, scales, shifts], { threads: 1 });
    this.#tokens.set(rows.tokens.subarray(0, tokenCount));
    this.#rows.set(rows.tokenRows.subarray(0, tokenCount));
    this.#weights.set(rows.tokenWeights.subarray(0, tokenCount));
    this.#tokenCount = tokenCount;
  }

  /** Adds the tokens' vectors to their rows of `out`. */
  embed(out: Float32Array, table: Block, width: number): void {
    addRows(out, this.#rows, table.values, this.#tokens, this.#tokenCount, width, this.#weights);
  }

  /** Sets the table's gradient. */
  learn(outGradient: Float32Array, { gradient }: Block, width: number): void {
    clear(gradient);
    addRows(
      gradient,
      this.#tokens,
      outGradient,
      this.#rows,
      this.#tokenCount,
      width,
      this.#weights,
    );
  }
}
