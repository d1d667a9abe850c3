import {
  arrayState,
  countChunks,
  type LossTerm,
  type Objective,
  type Step,
} from '@driftgraph/backbone';
import type { Matrix, State } from '@driftgraph/core';
import { type AdamState, Arena, adamRows, addRows, clear } from '@driftgraph/kernels';
import type { Batch } from '@driftgraph/temporal-graph';
import { batchLoss } from './batch-loss.ts';
import { createNodeLossScratch, nodeLoss } from './node-loss.ts';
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
  readonly batchSize: number;
  readonly threads: number;
}

/** TGC's two losses and their trained centres, for any backbone's training loop. */
export class ClusteringObjective implements Objective, Disposable {
  readonly terms: LossTerm[] = [];
  readonly centres: Matrix;
  /** The last step's gradient for the centres. */
  readonly centreGradient: Float32Array;
  readonly save: () => State;
  readonly restore: (state: State) => unknown;
  readonly #options: ObjectiveOptions;
  readonly #arena = new Arena();
  readonly #targets: Float32Array;
  readonly #chunkGradients: Float32Array[];
  readonly #adam: AdamState;
  readonly #steps = new Float64Array(1);

  constructor(options: ObjectiveOptions) {
    const { start, nodeWeight, batchWeight } = options;
    const arena = this.#arena;
    const centres = arena.copyMatrix(options.centres);
    const likeCentres = () => arena.float32(centres.data.length);
    const targets = arena.float32(nodeWeight > 0 ? start.rows * (centres.rows + 1) : 0);
    this.#options = options;
    this.centres = centres;
    this.centreGradient = likeCentres();
    this.#targets = targets;
    this.#chunkGradients = Array.from({ length: countChunks(options.batchSize) }, likeCentres);
    this.#adam = { values: centres.data, means: likeCentres(), squares: likeCentres() };
    if (nodeWeight > 0) {
      const work = nodeLoss({
        weight: nodeWeight,
        centres,
        targets,
        centreGradients: this.#chunkGradients,
        scratch: Array.from({ length: options.threads }, () =>
          createNodeLossScratch(arena, centres.rows),
        ),
      });
      this.terms.push({ name: 'node', work, value: 0 });
    }
    if (batchWeight > 0) this.terms.push({ name: 'batch', work: batchLoss(batchWeight), value: 0 });
    const state = arrayState({ ...this.#adam, targets, steps: this.#steps });
    this.save = state.save;
    this.restore = state.restore;
  }

  beginEpoch(): void {
    const { nodeWeight, start } = this.#options;
    if (nodeWeight > 0) fillTargets(this.#targets, start, this.centres);
  }

  endStep(batch: Batch, { learningRate }: Pick<Step, 'learningRate'>): void {
    if (this.#options.nodeWeight === 0) return;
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
