import { defineTask, StickyJob } from '@driftgraph/kernels/internal';
import { type Batch, createBatch, fillBatch, type Sampler } from '@driftgraph/temporal-graph';
import type { TrainingSettings } from './settings.ts';

const SAMPLES_PER_CHUNK = 128;

const fillChunk = defineTask(
  import.meta.url,
  'sample',
  ({ sampler, batch }: { sampler: Sampler; batch: Batch }) =>
    (chunk, values) => {
      const from = chunk * SAMPLES_PER_CHUNK;
      const to = Math.min(from + SAMPLES_PER_CHUNK, values[2] | 0);
      // As integers, or each remainder would be taken in floating point.
      fillBatch(sampler, batch, values[0] | 0, values[1] | 0, from, to);
    },
);

/** Fills one batch again and again, on several threads. */
export class Batches implements Disposable {
  readonly perEpoch: number;
  readonly #batch: Batch;
  readonly #samples: number;
  readonly #job: StickyJob;

  constructor(
    sampler: Sampler,
    { batchSize, history, negatives }: TrainingSettings,
    threads: number,
  ) {
    this.perEpoch = Math.ceil(sampler.count / batchSize);
    this.#samples = sampler.count;
    this.#batch = createBatch(batchSize, history, negatives);
    this.#job = new StickyJob(fillChunk({ sampler, batch: this.#batch }), threads);
  }

  /** The epoch's `index`th batch, valid until the next call. */
  get(index: number, epochSeed: number): Batch {
    const batch = this.#batch;
    const position = index * batch.times.length;
    batch.size = Math.min(batch.times.length, this.#samples - position);
    this.#job.run(Math.ceil(batch.size / SAMPLES_PER_CHUNK), position, epochSeed, batch.size);
    return batch;
  }

  [Symbol.dispose](): void {
    this.#job[Symbol.dispose]();
  }
}
