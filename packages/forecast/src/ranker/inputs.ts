import { type Arena, addRows, clear } from '@driftgraph/kernels/internal';
import type { Block } from './layers.ts';
import type { RowShape, Rows } from './lists.ts';

/** A feature that hardly varies in training is not blown up where it later does. */
const LEAST_SPREAD = 0.3;

/** Each feature's mean, then the inverse of each one's spread, over some of the batches. */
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
  return Float32Array.of(...means, ...scales);
}

/** Brings rows into the kernels' memory: their features standardised, and their tokens as lists. */
export class Inputs {
  readonly features: Float32Array;
  readonly #shape: RowShape;
  readonly #tokens: Int32Array;
  readonly #rows: Int32Array;
  readonly #weights: Float32Array;
  #tokenCount = 0;

  constructor(arena: Arena, shape: RowShape, rows: number, tokens: number) {
    this.#shape = shape;
    this.features = arena.float32(rows * shape.features);
    this.#tokens = arena.int32(tokens);
    this.#rows = arena.int32(tokens);
    this.#weights = arena.float32(tokens);
  }

  /** `measures` come from `measureFeatures`. */
  load(rows: Rows, measures: Float32Array): void {
    const { features } = this;
    const codes = rows.features;
    const width = this.#shape.features;
    for (let start = 0; start < rows.count * width; start += width) {
      for (let at = 0; at < width; at++) {
        features[start + at] = (codes[start + at] - measures[at]) * measures[width + at];
      }
    }
    for (let at = 0; at < rows.tokenCount; at++) {
      this.#tokens[at] = rows.tokens[at];
      this.#rows[at] = rows.tokenRows[at];
      this.#weights[at] = rows.tokenWeights[at];
    }
    this.#tokenCount = rows.tokenCount;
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
