import { type Arena, dotRows, mixRows, pairedDots } from '@driftgraph/kernels';
import { type Batch, FIRST_NEGATIVE, SOURCE, TARGET } from '@driftgraph/temporal-graph';

/** One thread's working space, in the kernels' memory. */
export interface SampleScratch {
  readonly rows: Int32Array;
  readonly slots: Int32Array;
  readonly dots: Float32Array;
  readonly squares: Float32Array;
  readonly mix: Float32Array;
}

export function createSampleScratch(arena: Arena, stride: number): SampleScratch {
  return {
    rows: arena.int32(stride),
    slots: arena.int32(stride),
    dots: arena.float32(stride * stride),
    squares: arena.float32(stride),
    mix: arena.float32(stride * stride),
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
  readonly squares: Float32Array;
  /** The derivative for each of `squares`. */
  readonly squareSlopes: Float64Array;
  /** The dot product of a and b is at a × size + b. */
  readonly dots: Float32Array;
  /** The derivative for each of `dots`. */
  readonly dotSlopes: Float64Array;
  readonly batch: Batch;
  private readonly scratch: SampleScratch;

  constructor(batch: Batch, scratch: SampleScratch) {
    this.batch = batch;
    this.scratch = scratch;
    this.squares = scratch.squares;
    this.dots = scratch.dots;
    this.squareSlopes = new Float64Array(scratch.squares.length);
    this.dotSlopes = new Float64Array(scratch.dots.length);
  }

  /** Looks at sample `index`. `rows` and `slots` are laid out as the batch's nodes. */
  load(
    index: number,
    table: Float32Array,
    width: number,
    rows: Int32Array,
    slots: Int32Array,
  ): void {
    const { batch, scratch } = this;
    const first = index * batch.stride;
    const target = 1 + batch.historyCounts[index];
    const size = target + 1 + batch.negativeCount;
    const firstHistory = FIRST_NEGATIVE + batch.negativeCount;
    for (let position = 0; position < size; position++) {
      const inHistory = position === 0 ? SOURCE : firstHistory + position - 1;
      const at = first + (position < target ? inHistory : TARGET + position - target);
      scratch.rows[position] = rows[at];
      scratch.slots[position] = slots[at];
    }
    dotRows(this.dots, table, scratch.rows, target, table, scratch.rows, size, width);
    pairedDots(this.squares, table, scratch.rows, table, scratch.rows, size, width);
    this.index = index;
    this.target = target;
    this.size = size;
  }

  /** Adds `weight` times each row's gradient to its slot, and clears the derivatives. */
  flush(gradients: Float32Array, table: Float32Array, width: number, weight: number): void {
    const { size, target, dotSlopes, squareSlopes } = this;
    const { mix, rows, slots } = this.scratch;
    for (let a = 0; a < size; a++) {
      mix[a * size + a] = 2 * weight * squareSlopes[a];
      squareSlopes[a] = 0;
      for (let b = a + 1; b < size; b++) {
        const slope = a < target ? weight * dotSlopes[a * size + b] : 0;
        dotSlopes[a * size + b] = 0;
        mix[a * size + b] = slope;
        mix[b * size + a] = slope;
      }
    }
    mixRows(gradients, slots, size, mix, table, rows, size, width);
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
}
