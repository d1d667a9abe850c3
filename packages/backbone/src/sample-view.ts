import { type Arena, clear, dotRows, mixRows } from '@driftgraph/kernels/internal';
import type { Batch } from '@driftgraph/temporal-graph';
import type { ChunkView } from './chunk-view.ts';
import type { Partners } from './partners.ts';

/** One thread's working space, in the kernels' memory. */
export interface SampleScratch {
  readonly rows: Int32Array;
  readonly slots: Int32Array;
  readonly dots: Float32Array;
  readonly dotSlopes: Float32Array;
}

export function createSampleScratch(arena: Arena, stride: number): SampleScratch {
  return {
    rows: arena.int32(stride),
    slots: arena.int32(stride),
    dots: arena.float32(stride * stride),
    dotSlopes: arena.float32(stride * stride),
  };
}

/**
 * One sample, as dot products between its rows. A loss reads those and adds its derivative for
 * each; the row gradients follow from that.
 *
 * Position 0 is the source, the history follows up to `target` − 1, and the negatives follow
 * `target` up to `size` − 1. In a pair (a, b), `a` is the source or of the history, and a < b.
 */
export class SampleView {
  /** The sample's place in the batch. */
  index = 0;
  target = 0;
  size = 0;
  /** The square of each row's length. */
  readonly squares: Float64Array;
  /** The derivative for each of `squares`. */
  readonly squareSlopes: Float64Array;
  /** The dot product of a and b is at a × size + b. */
  readonly dots: Float32Array;
  /** The derivative for each of `dots`. */
  readonly dotSlopes: Float32Array;
  readonly batch: Batch;
  readonly #chunk: ChunkView;
  readonly #scratch: SampleScratch;

  constructor(chunk: ChunkView, scratch: SampleScratch) {
    this.batch = chunk.batch;
    this.dots = scratch.dots;
    this.dotSlopes = scratch.dotSlopes;
    this.squares = new Float64Array(chunk.batch.stride);
    this.squareSlopes = new Float64Array(chunk.batch.stride);
    this.#chunk = chunk;
    this.#scratch = scratch;
  }

  /** Looks at the chunk's `sample`th sample. */
  load(sample: number): void {
    const { table, width, first, sourceRows, sourceSlots, history, candidates } = this.#chunk;
    const { rows } = this.#scratch;
    this.index = first + sample;
    this.size = 0;
    this.#addRow(sourceRows[sample], sourceSlots[sample]);
    this.#addPartners(history, sample);
    this.target = this.size;
    this.#addPartners(candidates, sample);
    dotRows(this.dots, table, rows, this.target, table, rows, this.size, width);
  }

  /** Hands the derivatives, times the sample's weight, to the chunk, and clears them. */
  flush(): void {
    const { size, target, dotSlopes, squareSlopes } = this;
    const { rows, slots } = this.#scratch;
    const chunk = this.#chunk;
    const weight = this.batch.weights[this.index];
    for (let a = 0; a < size; a++) {
      chunk.squareSlopes[slots[a]] += weight * squareSlopes[a];
      squareSlopes[a] = 0;
    }
    for (let a = 0; a < target; a++) {
      for (let b = a + 1; b < size; b++) {
        const slope = weight * dotSlopes[a * size + b];
        dotSlopes[a * size + b] = slope;
        dotSlopes[b * size + a] = slope;
      }
    }
    mixRows(chunk.gradients, slots, size, dotSlopes, chunk.table, rows, size, chunk.width);
    clear(dotSlopes, 0, size * size);
  }

  /** ‖a − b‖² */
  distance(a: number, b: number): number {
    return this.squares[a] + this.squares[b] - 2 * this.dots[a * this.size + b];
  }

  /** Adds the loss's derivative for `distance(a, b)`. */
  addDistanceSlope(a: number, b: number, slope: number): void {
    this.squareSlopes[a] += slope;
    this.squareSlopes[b] += slope;
    this.dotSlopes[a * this.size + b] -= 2 * slope;
  }

  #addPartners({ offsets, rows, slots }: Partners, sample: number): void {
    for (let entry = offsets[sample]; entry < offsets[sample + 1]; entry++) {
      this.#addRow(rows[entry], slots[entry]);
    }
  }

  #addRow(row: number, slot: number): void {
    this.#scratch.rows[this.size] = row;
    this.#scratch.slots[this.size] = slot;
    this.squares[this.size++] = this.#chunk.squares[slot];
  }
}
