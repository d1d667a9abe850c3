import {
  type Arena,
  addRows,
  clear,
  dotRows,
  mixRows,
  pairedDots,
} from '@driftgraph/kernels/internal';
import { type Batch, FIRST_NEGATIVE, SOURCE, TARGET } from '@driftgraph/temporal-graph';
import { CHUNK_SIZE } from './chunks.ts';

/** One thread's working space, in the kernels' memory. */
export interface SampleScratch {
  readonly rows: Int32Array;
  readonly slots: Int32Array;
  readonly dots: Float32Array;
  readonly dotSlopes: Float32Array;
  /** For each different row of a chunk: its squared length, and its own share in its gradient. */
  readonly slotSquares: Float32Array;
  readonly ownShares: Float32Array;
}

export function createSampleScratch(arena: Arena, stride: number): SampleScratch {
  return {
    rows: arena.int32(stride),
    slots: arena.int32(stride),
    dots: arena.float32(stride * stride),
    dotSlopes: arena.float32(stride * stride),
    slotSquares: arena.float32(CHUNK_SIZE * stride),
    ownShares: arena.float32(CHUNK_SIZE * stride),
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
  private readonly scratch: SampleScratch;
  private readonly table: Float32Array;
  private readonly width: number;

  constructor(batch: Batch, table: Float32Array, width: number, scratch: SampleScratch) {
    this.batch = batch;
    this.table = table;
    this.width = width;
    this.scratch = scratch;
    this.dots = scratch.dots;
    this.dotSlopes = scratch.dotSlopes;
    this.squares = new Float64Array(batch.stride);
    this.squareSlopes = new Float64Array(batch.stride);
  }

  /** `slotRows` are the chunk's different table rows. A slot is a position in that list. */
  beginChunk(slotRows: Int32Array): void {
    const { table, scratch } = this;
    pairedDots(scratch.slotSquares, table, slotRows, table, slotRows, slotRows.length, this.width);
    for (let slot = 0; slot < slotRows.length; slot++) scratch.ownShares[slot] = 0;
  }

  /** Looks at sample `index`. `rows` and `slots` are laid out as the batch's nodes. */
  load(index: number, rows: Int32Array, slots: Int32Array): void {
    const { batch, scratch, table, squares } = this;
    const first = index * batch.stride;
    const target = 1 + batch.historyCounts[index];
    const size = target + 1 + batch.negativeCount;
    const firstHistory = FIRST_NEGATIVE + batch.negativeCount;
    for (let position = 0; position < size; position++) {
      const inHistory = position === 0 ? SOURCE : firstHistory + position - 1;
      const at = first + (position < target ? inHistory : TARGET + position - target);
      scratch.rows[position] = rows[at];
      scratch.slots[position] = slots[at];
      squares[position] = scratch.slotSquares[slots[at]];
    }
    dotRows(this.dots, table, scratch.rows, target, table, scratch.rows, size, this.width);
    this.index = index;
    this.target = target;
    this.size = size;
  }

  /** Adds `weight` times the dot products' gradients to their slots, and clears the derivatives. */
  flush(gradients: Float32Array, weight: number): void {
    const { size, target, dotSlopes, squareSlopes } = this;
    const { rows, slots, ownShares } = this.scratch;
    for (let a = 0; a < size; a++) {
      ownShares[slots[a]] += 2 * weight * squareSlopes[a];
      squareSlopes[a] = 0;
    }
    for (let a = 0; a < target; a++) {
      for (let b = a + 1; b < size; b++) {
        const slope = weight * dotSlopes[a * size + b];
        dotSlopes[a * size + b] = slope;
        dotSlopes[b * size + a] = slope;
      }
    }
    mixRows(gradients, slots, size, dotSlopes, this.table, rows, size, this.width);
    clear(dotSlopes, 0, size * size);
  }

  /** Adds the squares' gradients, once for each row however many samples held it. */
  endChunk(gradients: Float32Array, slotRows: Int32Array): void {
    const { table, width, scratch } = this;
    addRows(gradients, null, table, slotRows, slotRows.length, width, scratch.ownShares);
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
