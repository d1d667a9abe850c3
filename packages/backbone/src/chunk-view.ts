import type { Matrix } from '@driftgraph/core';
import {
  type Arena,
  addRows,
  groupDots,
  type RowList,
  type RowUpdates,
  RowWriter,
  readAhead,
  spreadRows,
  squareRows,
  sumRows,
} from '@driftgraph/kernels/internal';
import { type Batch, FIRST_NEGATIVE, SOURCE, TARGET } from '@driftgraph/temporal-graph';
import { CHUNK_SIZE } from './chunks.ts';
import { createPartners, type Partners } from './partners.ts';

/** One thread's working space, in the kernels' memory. */
export interface ChunkScratch {
  readonly sourceRows: Int32Array;
  readonly sourceSlots: Int32Array;
  readonly candidates: Partners;
  readonly history: Partners;
  readonly squares: Float32Array;
  /** Each row's share in its own gradient. */
  readonly ownShares: Float32Array;
}

export function createChunkScratch(arena: Arena, batch: Batch): ChunkScratch {
  return {
    sourceRows: arena.int32(CHUNK_SIZE),
    sourceSlots: arena.int32(CHUNK_SIZE),
    candidates: createPartners(arena, 1 + batch.negativeCount),
    history: createPartners(arena, batch.historyLength),
    squares: arena.float32(CHUNK_SIZE * batch.stride),
    ownShares: arena.float32(CHUNK_SIZE * batch.stride),
  };
}

/**
 * Some samples in a row, as their rows' squared lengths and dot products with the sources. A loss
 * reads those and adds its derivative for each; the row gradients follow from that. A loss that
 * makes vectors of its own, one for each sample, works on them with the methods.
 */
export class ChunkView {
  /** The place in the batch of the chunk's first sample, which is 0 in the lists here. */
  first = 0;
  count = 0;
  /** The number of different rows. A slot is a place among them. */
  slotCount = 0;
  /** A row for each slot. */
  gradients: Float32Array;
  readonly batch: Batch;
  readonly table: Float32Array;
  readonly width: number;
  readonly sourceRows: Int32Array;
  readonly sourceSlots: Int32Array;
  /** Each sample's target, and then its negatives. */
  readonly candidates: Partners;
  /** Each sample's earlier neighbours, latest first. */
  readonly history: Partners;
  /** The square of each slot's length. */
  readonly squares: Float32Array;
  /** The derivative for each of `squares`. */
  readonly squareSlopes: Float64Array;
  readonly #ownShares: Float32Array;
  readonly #updates: RowUpdates;
  readonly #writer: RowWriter;
  #slotRows: Int32Array;

  constructor(batch: Batch, table: Matrix, updates: RowUpdates, scratch: ChunkScratch) {
    this.batch = batch;
    this.table = table.data;
    this.width = table.columns;
    this.gradients = updates.values;
    this.sourceRows = scratch.sourceRows;
    this.sourceSlots = scratch.sourceSlots;
    this.candidates = scratch.candidates;
    this.history = scratch.history;
    this.squares = scratch.squares;
    this.squareSlopes = new Float64Array(scratch.squares.length);
    this.#ownShares = scratch.ownShares;
    this.#updates = updates;
    this.#writer = new RowWriter(updates);
    this.#slotRows = updates.slotRows;
  }

  /** out[entry] = its row · its sample's vector */
  dotWith(
    out: Float32Array,
    partners: Partners,
    vectors: Float32Array,
    vectorRows: RowList = null,
  ): void {
    const { offsets, rows } = partners;
    groupDots(out, offsets, this.count, vectors, vectorRows, this.table, rows, this.width);
  }

  /** Adds to each sample's vector its entries' rows, each times its weight. */
  sumInto(
    vectors: Float32Array,
    partners: Partners,
    weights: Float32Array,
    vectorRows: RowList = null,
  ): void {
    const { offsets, rows } = partners;
    sumRows(vectors, offsets, 0, this.count, weights, this.table, rows, this.width, vectorRows);
  }

  /** Adds to each entry's gradient its sample's vector, times the entry's weight. */
  addToGradients(
    partners: Partners,
    weights: Float32Array,
    vectors: Float32Array,
    vectorRows: RowList = null,
  ): void {
    const { offsets, slots } = partners;
    spreadRows(
      this.gradients,
      slots,
      offsets,
      this.count,
      weights,
      vectors,
      vectorRows,
      this.width,
    );
  }

  /** Looks at a chunk of a batch of `size` samples. `rows` is laid out as the batch's nodes. */
  load(chunk: number, size: number, rows: Int32Array): void {
    const { table, width } = this;
    const firstSlot = chunk * this.#updates.slotsPerChunk;
    this.first = chunk * CHUNK_SIZE;
    this.count = Math.min(CHUNK_SIZE, size - this.first);
    this.gradients = this.#updates.values.subarray(firstSlot * width);
    this.#writer.open(chunk);
    this.#listRows(rows, firstSlot);
    const slotRows = this.#writer.seal();
    this.#slotRows = slotRows;
    this.slotCount = slotRows.length;
    readAhead(table, slotRows, slotRows.length, width);
    squareRows(this.squares, table, slotRows, slotRows.length, width);
    this.dotWith(this.candidates.dots, this.candidates, table, this.sourceRows);
    this.dotWith(this.history.dots, this.history, table, this.sourceRows);
  }

  /** Turns the derivatives into gradients, and clears them. */
  flush(): void {
    const { squareSlopes, slotCount, gradients } = this;
    const ownShares = this.#ownShares;
    this.#flushDots(this.history);
    this.#flushDots(this.candidates);
    for (let slot = 0; slot < slotCount; slot++) {
      ownShares[slot] = 2 * squareSlopes[slot];
      squareSlopes[slot] = 0;
    }
    addRows(gradients, null, this.table, this.#slotRows, slotCount, this.width, ownShares);
  }

  #flushDots(partners: Partners): void {
    this.sumInto(this.gradients, partners, partners.dotSlopes, this.sourceSlots);
    this.addToGradients(partners, partners.dotSlopes, this.table, this.sourceRows);
  }

  #listRows(rows: Int32Array, firstSlot: number): void {
    const { candidates, history, sourceRows, sourceSlots, first, count } = this;
    const { stride, negativeCount, historyCounts } = this.batch;
    const writer = this.#writer;
    const perSample = 1 + negativeCount;
    let [candidate, earlier] = [0, 0];
    for (let sample = 0; sample < count; sample++) {
      const start = (first + sample) * stride;
      const firstHistory = start + FIRST_NEGATIVE + negativeCount;
      sourceRows[sample] = rows[start + SOURCE];
      sourceSlots[sample] = writer.slotOf(rows[start + SOURCE]) - firstSlot;
      for (let at = start + TARGET; at < firstHistory; at++, candidate++) {
        const isShared = sample > 0 && rows[at] === rows[at - stride];
        candidates.rows[candidate] = rows[at];
        candidates.slots[candidate] = isShared
          ? candidates.slots[candidate - perSample]
          : writer.slotOf(rows[at]) - firstSlot;
        candidates.dotSlopes[candidate] = 0;
      }
      const end = firstHistory + historyCounts[first + sample];
      for (let at = firstHistory; at < end; at++, earlier++) {
        history.rows[earlier] = rows[at];
        history.slots[earlier] = writer.slotOf(rows[at]) - firstSlot;
        history.dotSlopes[earlier] = 0;
      }
      candidates.offsets[sample + 1] = candidate;
      history.offsets[sample + 1] = earlier;
    }
  }
}
