import { type Matrix, sharedArray } from '@driftgraph/core';
import {
  Arena,
  createRowUpdates,
  defineTask,
  type Portable,
  type RowUpdates,
  revive,
  StickyJob,
} from '@driftgraph/kernels/internal';
import type { Batch } from '@driftgraph/temporal-graph';
import { type ChunkScratch, ChunkView, createChunkScratch } from './chunk-view.ts';
import { CHUNK_SIZE, countChunks } from './chunks.ts';
import type { LossTerm, TermWork } from './loss-term.ts';
import { createSampleScratch, type SampleScratch, SampleView } from './sample-view.ts';
import { createSourceScratch, DistinctSources, type SourceScratch } from './source-chunk.ts';

/** The gradient for some rows of a table: `values` holds a row for each of `rows`, all different. */
export interface RowGradient {
  readonly rows: Int32Array;
  readonly values: Float32Array;
}

interface ThreadScratch {
  readonly chunk: ChunkScratch;
  readonly sample: SampleScratch;
  readonly sources: SourceScratch;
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

function sumOverSamples(term: TermWork, chunk: ChunkView, view: SampleView): number {
  let loss = 0;
  for (let sample = 0; term.ofSample && sample < chunk.count; sample++) {
    view.load(sample);
    loss += chunk.batch.weights[view.index] * term.ofSample(view);
    view.flush();
  }
  return loss;
}

const gradientsOfChunk = defineTask(import.meta.url, 'gradients', (state: PassState, thread) => {
  const { batch, table, rows, updates, losses } = state;
  const scratch = state.scratch[thread];
  const terms = state.terms.map((term) => revive(term, thread));
  const view = new ChunkView(batch, table, updates, scratch.chunk);
  const sample = new SampleView(view, scratch.sample);
  const sources = new DistinctSources(view, scratch.sources);

  return (chunk, values) => {
    view.load(chunk, values[0] | 0, rows);
    sources.load(chunk);
    for (let index = 0; index < terms.length; index++) {
      const term = terms[index];
      losses[chunk * terms.length + index] =
        (term.ofChunk?.(view) ?? 0) +
        (term.ofSources?.(sources) ?? 0) +
        sumOverSamples(term, view, sample);
    }
    view.flush();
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
  readonly #job: StickyJob;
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
      chunk: createChunkScratch(arena, batch),
      sources: createSourceScratch(arena),
    }));
    const works = terms.map((term) => term.work);
    const task = gradientsOfChunk({ batch, table, rows, updates, terms: works, losses, scratch });
    this.#job = arena.adopt(new StickyJob(task, threads));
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
