import { arrayState, type LossTerm, type Objective, type Step } from '@driftgraph/backbone';
import { countChunks } from '@driftgraph/backbone/internal';
import type { Posteriors } from '@driftgraph/clustering';
import { SLOTS } from '@driftgraph/clustering/internal';
import type { Matrix, State } from '@driftgraph/core';
import { atOnce, type Work } from '@driftgraph/core/internal';
import { type AdamState, Arena, adamRows, addRows, clear } from '@driftgraph/kernels/internal';
import type { Batch } from '@driftgraph/temporal-graph';
import { batchLoss } from './batch-loss.ts';
import { createNodeLossScratch, nodeLoss, type Targets } from './node-loss.ts';
import { fillTargets } from './target-distribution.ts';

export interface LossSettings {
  /** The weight of the node-level loss, which draws nodes towards cluster centres. */
  nodeWeight: number;
  /** The weight of the batch-level loss, which keeps neighbours' rows aligned. */
  batchWeight: number;
}

export interface ObjectiveOptions extends LossSettings {
  readonly start: Matrix;
  readonly centres: Matrix;
  /** The target distribution, beside which the centres stay fixed. Without it, both are as in the paper. */
  readonly posteriors?: Posteriors;
  readonly batchSize: number;
  readonly threads: number;
}

function targetsOf(
  arena: Arena,
  { start, centres, posteriors, nodeWeight }: ObjectiveOptions,
): Targets {
  if (posteriors) {
    return {
      width: SLOTS,
      clusters: arena.int32(posteriors.clusters),
      shares: arena.float32(posteriors.shares),
    };
  }
  const width = centres.rows;
  return { width, shares: arena.float32(nodeWeight > 0 ? start.rows * width : 0) };
}

/** TGC's two losses and their trained centres, for any backbone's training loop. */
export class ClusteringObjective implements Objective, Disposable {
  readonly terms: LossTerm[] = [];
  readonly centres: Matrix;
  /** The last step's gradient for the centres. */
  readonly centreGradient: Float32Array;
  readonly save: () => State;
  readonly restore: (state: State) => unknown;
  readonly #start: Matrix;
  readonly #arena = new Arena();
  readonly #targets: Float32Array;
  readonly #chunkGradients: Float32Array[];
  readonly #trainsCentres: boolean;
  readonly #adam: AdamState;
  readonly #steps = new Float64Array(1);

  constructor(options: ObjectiveOptions) {
    const { nodeWeight, batchWeight, posteriors } = options;
    const arena = this.#arena;
    const centres = arena.copyMatrix(options.centres);
    const likeCentres = () => arena.float32(centres.data.length);
    const targets = targetsOf(arena, options);
    const trainsCentres = nodeWeight > 0 && !posteriors;
    this.#start = options.start;
    this.centres = centres;
    this.centreGradient = likeCentres();
    this.#targets = targets.shares;
    this.#trainsCentres = trainsCentres;
    this.#chunkGradients = Array.from(
      { length: trainsCentres ? countChunks(options.batchSize) : 0 },
      likeCentres,
    );
    this.#adam = { values: centres.data, means: likeCentres(), squares: likeCentres() };
    if (nodeWeight > 0) {
      const work = nodeLoss({
        weight: nodeWeight,
        centres,
        targets,
        centreGradients: this.#chunkGradients,
        scratch: Array.from({ length: options.threads }, () =>
          createNodeLossScratch(arena, centres.rows, targets.width),
        ),
      });
      this.terms.push({ name: 'node', work, value: 0 });
    }
    if (batchWeight > 0) this.terms.push({ name: 'batch', work: batchLoss(batchWeight), value: 0 });
    const state = arrayState(
      trainsCentres ? { ...this.#adam, targets: targets.shares, steps: this.#steps } : {},
    );
    this.save = state.save;
    this.restore = state.restore;
  }

  beginEpoch(perform: (work: Work) => unknown = atOnce): unknown {
    return this.#trainsCentres && perform(fillTargets(this.#targets, this.#start, this.centres));
  }

  endStep(batch: Batch, { learningRate }: Pick<Step, 'learningRate'>): void {
    if (!this.#trainsCentres) return;
    const sum = this.centreGradient;
    clear(sum);
    for (let chunk = 0; chunk < countChunks(batch.size); chunk++) {
      addRows(sum, null, this.#chunkGradients[chunk], null, 1, sum.length);
    }
    adamRows(this.#adam, null, sum, null, 1, sum.length, learningRate, ++this.#steps[0]);
  }

  [Symbol.dispose](): void {
    this.#arena[Symbol.dispose]();
  }
}
