import { GradientPass, type LossTerm, type RowGradient } from '@driftgraph/backbone';
import type { Matrix } from '@driftgraph/core';
import { Arena, adamRows, addRows, StickyJob } from '@driftgraph/kernels/internal';
import { type Batch, SOURCE } from '@driftgraph/temporal-graph';
import { createHawkesScratch, hawkesLoss } from './hawkes-loss.ts';
import { descend, type Parameters } from './optimiser.ts';

interface HtneModel {
  /** z, whose data is `embedding.values`. */
  readonly table: Matrix;
  readonly embedding: Parameters;
  readonly decay: Parameters;
  readonly margin: number;
  readonly threads: number;
}

/** The steps of one training run: the Hawkes loss and any extra terms share one pass over the rows. */
export class TableDescent implements Disposable {
  readonly batch: Batch;
  readonly extraTerms: readonly LossTerm[] | undefined;
  readonly #arena = new Arena();
  readonly #model: HtneModel;
  readonly #hawkes: LossTerm;
  readonly #pass: GradientPass;
  readonly #descent: StickyJob;
  readonly #decayGradients: Float32Array;
  readonly #sources: Int32Array;
  /** For each node, the first sample of the batch that has it as its source, plus one. */
  readonly #firstSample: Int32Array;
  readonly #firstSamples: Int32Array;

  constructor(model: HtneModel, batch: Batch, extraTerms?: readonly LossTerm[]) {
    const { table, margin, threads } = model;
    const arena = this.#arena;
    const capacity = batch.times.length;
    this.batch = batch;
    this.extraTerms = extraTerms;
    this.#model = model;
    this.#decayGradients = arena.float32(capacity);
    this.#sources = arena.int32(capacity);
    this.#firstSamples = arena.int32(capacity);
    this.#firstSample = new Int32Array(table.rows);
    const work = hawkesLoss({
      margin,
      decayRates: model.decay.values,
      decayGradients: this.#decayGradients,
      scratch: Array.from({ length: threads }, () =>
        createHawkesScratch(arena, batch, table.columns),
      ),
    });
    this.#hawkes = { name: 'temporal', work, value: 0 };
    const terms = [this.#hawkes, ...(extraTerms ?? [])];
    this.#pass = arena.adopt(new GradientPass({ batch, table, rows: batch.nodes, terms, threads }));
    const { updates } = this.#pass;
    const task = descend({ parameters: model.embedding, updates });
    this.#descent = arena.adopt(new StickyJob(task, threads));
  }

  /** Returns the Hawkes loss. `step` counts from 1. `extra` is for an extra loss that has no terms. */
  step(learningRate: number, step: number, extra?: RowGradient): number {
    const chunks = this.#pass.run();
    if (extra) this.#pass.add(extra);
    const shares = Math.min(this.#model.threads, chunks);
    this.#descent.run(shares, shares, chunks, learningRate, step);
    this.#stepDecayRates(learningRate, step);
    return this.#hawkes.value;
  }

  #stepDecayRates(learningRate: number, step: number): void {
    const { nodes, stride, size } = this.batch;
    const { decay } = this.#model;
    const [gradients, sources, samples] = [this.#decayGradients, this.#sources, this.#firstSamples];
    const firstSample = this.#firstSample;
    let count = 0;
    for (let sample = 0; sample < size; sample++) {
      const source = nodes[sample * stride + SOURCE];
      if (firstSample[source] > 0) {
        gradients[firstSample[source] - 1] += gradients[sample];
      } else {
        firstSample[source] = sample + 1;
        sources[count] = source;
        samples[count++] = sample;
      }
    }
    for (let i = 0; i < count; i++) firstSample[sources[i]] = 0;
    if ('means' in decay)
      adamRows(decay, sources, gradients, samples, count, 1, learningRate, step);
    else addRows(decay.values, sources, gradients, samples, count, 1, -learningRate);
  }

  [Symbol.dispose](): void {
    this.#arena[Symbol.dispose]();
  }
}
