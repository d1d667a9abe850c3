import { type Matrix, sharedArray } from '@driftgraph/core';
import {
  Arena,
  createRowUpdates,
  defineTask,
  Job,
  type Portable,
  type RowUpdates,
  RowWriter,
  readAhead,
  revive,
} from '@driftgraph/kernels/internal';
import { type Batch, SOURCE } from '@driftgraph/temporal-graph';
import { CHUNK_SIZE, countChunks } from './chunks.ts';
import type { LossTerm, SourceChunk, TermWork } from './loss-term.ts';
import { createSampleScratch, type SampleScratch, SampleView } from './sample-view.ts';

/** The gradient for some rows of a table: `values` holds a row for each of `rows`, all different. */
export interface RowGradient {
  readonly rows: Int32Array;
  readonly values: Float32Array;
}

interface ThreadScratch {
  readonly sample: SampleScratch;
  readonly sourceRows: Int32Array;
  readonly sourceSlots: Int32Array;
}

interface PassState {
  readonly batch: Batch;
  readonly table: Matrix;
  readonly rows: Int32Array;
  readonly updates: RowUpdates;
  readonly terms: Portable<TermWork>[];
  /** Each chunk's loss, term by term. */
  readonly losses: Float64Array;
  readonly scratch: ThreadScratch[];
}

const gradientsOfChunk = defineTask(import.meta.url, 'gradients', (state: PassState, thread) => {
  const { batch, rows, updates, losses } = state;
  const { data: table, columns: width } = state.table;
  const { stride } = batch;
  const { sample, sourceRows, sourceSlots } = state.scratch[thread];
  const terms = state.terms.map((term) => revive(term, thread));
  const sums = new Float64Array(terms.length);
  const view = new SampleView(batch, table, width, sample);
  const writer = new RowWriter(updates);
  const slots = new Int32Array(batch.nodes.length);
  const sources: SourceChunk = {
    chunk: 0,
    count: 0,
    nodes: new Int32Array(CHUNK_SIZE),
    weights: new Float64Array(CHUNK_SIZE),
    table,
    rows: sourceRows,
    gradients: updates.values,
    slots: sourceSlots,
  };
  /** Where a slot is among the sources. An entry left by an earlier chunk fails the check below. */
  const sourceOfSlot = new Int32Array(updates.slotsPerChunk);

  function addSource(at: number, weight: number): void {
    let source = sourceOfSlot[slots[at]];
    const listed = source < sources.count && sourceSlots[source] === slots[at];
    if (!listed || sources.nodes[source] !== batch.nodes[at]) {
      source = sources.count++;
      sourceOfSlot[slots[at]] = source;
      sources.nodes[source] = batch.nodes[at];
      sources.weights[source] = 0;
      sourceRows[source] = rows[at];
      sourceSlots[source] = slots[at];
    }
    sources.weights[source] += weight;
  }

  return (chunk, values) => {
    const first = chunk * CHUNK_SIZE;
    const count = Math.min(CHUNK_SIZE, values[0] - first);
    const firstSlot = chunk * updates.slotsPerChunk;
    const gradients = updates.values.subarray(firstSlot * width);
    writer.open(chunk);
    for (let at = first * stride; at < (first + count) * stride; at++) {
      slots[at] = writer.slotOf(rows[at]) - firstSlot;
    }
    const touched = writer.seal();
    readAhead(table, touched, touched.length, width);
    view.beginChunk(touched);

    sums.fill(0);
    sources.chunk = chunk;
    sources.count = 0;
    sources.gradients = gradients;
    for (let i = 0; i < count; i++) {
      const index = first + i;
      const weight = batch.weights[index];
      view.load(index, rows, slots);
      for (let term = 0; term < terms.length; term++) {
        sums[term] += weight * (terms[term].ofSample?.(view) ?? 0);
      }
      view.flush(gradients, weight);
      addSource(index * stride + SOURCE, weight);
    }
    view.endChunk(gradients, touched);
    for (let term = 0; term < terms.length; term++) {
      losses[chunk * terms.length + term] = sums[term] + (terms[term].ofSources?.(sources) ?? 0);
    }
  };
});

interface GradientPassOptions {
  readonly batch: Batch;
  /** In the kernels' memory. */
  readonly table: Matrix;
  /** Each of the batch's nodes' row in the table, in shared memory. */
  readonly rows: Int32Array;
  readonly terms: readonly LossTerm[];
  readonly threads: number;
}

/** Computes the terms' gradients for the rows of a batch, which is refilled between runs. */
export class GradientPass implements Disposable {
  /** After `run`, each chunk's gradients: a `RowMerger` sums them. */
  readonly updates: RowUpdates;
  readonly batch: Batch;
  readonly #terms: readonly LossTerm[];
  readonly #losses: Float64Array;
  readonly #job: Job;
  readonly #arena = new Arena();

  constructor({ batch, table, rows, terms, threads }: GradientPassOptions) {
    const arena = this.#arena;
    const chunks = countChunks(batch.times.length);
    const slotsPerChunk = Math.min(CHUNK_SIZE * batch.stride, table.rows);
    const updates = createRowUpdates(arena, {
      chunks,
      slotsPerChunk,
      width: table.columns,
      threads,
    });
    const losses = sharedArray(Float64Array, chunks * terms.length);
    const scratch = Array.from({ length: threads }, () => ({
      sample: createSampleScratch(arena, batch.stride),
      sourceRows: arena.int32(CHUNK_SIZE),
      sourceSlots: arena.int32(CHUNK_SIZE),
    }));
    const works = terms.map((term) => term.work);
    const task = gradientsOfChunk({ batch, table, rows, updates, terms: works, losses, scratch });
    this.#job = arena.adopt(new Job(task, threads));
    this.updates = updates;
    this.batch = batch;
    this.#terms = terms;
    this.#losses = losses;
  }

  /** Sets each term's value, and returns the number of chunks. */
  run(): number {
    const chunks = countChunks(this.batch.size);
    this.#job.run(chunks, this.batch.size);
    for (const [index, term] of this.#terms.entries()) {
      term.value = 0;
      for (let chunk = 0; chunk < chunks; chunk++) {
        term.value += this.#losses[chunk * this.#terms.length + index];
      }
    }
    return chunks;
  }

  /** Adds a gradient for rows of the batch to that of the last run. */
  add({ rows, values }: RowGradient): void {
    const { slotRows, slotCounts, slotsPerChunk, width, values: sums } = this.updates;
    const pending = new Map(Array.from(rows, (row, index) => [row, index]));
    for (let chunk = 0; chunk < countChunks(this.batch.size); chunk++) {
      const first = chunk * slotsPerChunk;
      for (let slot = first; slot < first + slotCounts[chunk]; slot++) {
        const index = pending.get(slotRows[slot]);
        if (index === undefined) continue;
        pending.delete(slotRows[slot]);
        for (let i = 0; i < width; i++) sums[slot * width + i] += values[index * width + i];
      }
    }
  }

  [Symbol.dispose](): void {
    this.#arena[Symbol.dispose]();
  }
}
