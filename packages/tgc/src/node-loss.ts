import { CHUNK_SIZE, type SourceChunk, type TermWork } from '@driftgraph/backbone';
import type { Matrix } from '@driftgraph/core';
import {
  type Arena,
  addRows,
  clear,
  definePortable,
  dotRows,
  fastLog,
  mixRows,
  type Portable,
  pairedDots,
} from '@driftgraph/kernels';

interface NodeLossScratch {
  readonly dots: Float32Array;
  readonly squares: Float32Array;
  readonly centreSquares: Float32Array;
  /** The weight of each centre in each source's gradient, and the other way round. */
  readonly mix: Float32Array;
  readonly ownMix: Float32Array;
}

export function createNodeLossScratch(arena: Arena, clusters: number): NodeLossScratch {
  return {
    dots: arena.float32(CHUNK_SIZE * clusters),
    squares: arena.float32(CHUNK_SIZE),
    centreSquares: arena.float32(clusters),
    mix: arena.float32(CHUNK_SIZE * clusters),
    ownMix: arena.float32(CHUNK_SIZE),
  };
}

export interface NodeLossState {
  readonly weight: number;
  readonly centres: Matrix;
  /** For each node, p and then Σ p ln p. */
  readonly targets: Float32Array;
  /** Receives each chunk's gradient for the centres. */
  readonly centreGradients: Float32Array[];
  readonly scratch: NodeLossScratch[];
}

/** (5, 7) KL(p ‖ q) at each sample's source, where q_k ∝ 1 / (1 + ‖z − c_k‖²). */
export const nodeLoss: (state: NodeLossState) => Portable<TermWork> = definePortable(
  import.meta.url,
  'node-loss',
  (state: NodeLossState, thread) => {
    const { weight, targets } = state;
    const { rows: clusters, columns: width, data: centres } = state.centres;
    const { dots, squares, centreSquares, mix, ownMix } = state.scratch[thread];
    const kernels = new Float64Array(clusters);
    const centreMix = new Float64Array(clusters);

    function ofSources(sources: SourceChunk): number {
      const { chunk, count, nodes, weights, table, rows, gradients, slots } = sources;
      dotRows(dots, table, rows, count, centres, null, clusters, width);
      pairedDots(squares, table, rows, table, rows, count, width);
      pairedDots(centreSquares, centres, null, centres, null, clusters, width);
      centreMix.fill(0);
      let loss = 0;
      for (let i = 0; i < count; i++) {
        const target = nodes[i] * (clusters + 1);
        const share = weight * weights[i];
        let total = 0;
        let divergence = targets[target + clusters];
        for (let k = 0; k < clusters; k++) {
          const distance = squares[i] + centreSquares[k] - 2 * dots[i * clusters + k];
          const spread = 1 + Math.abs(distance);
          kernels[k] = 1 / spread;
          total += kernels[k];
          divergence += targets[target + k] * fastLog(spread);
        }
        loss += share * (divergence + Math.log(total));
        let own = 0;
        for (let k = 0; k < clusters; k++) {
          const pull = 2 * share * kernels[k] * (targets[target + k] - kernels[k] / total);
          mix[i * clusters + k] = -pull;
          centreMix[k] += pull;
          own += pull;
        }
        ownMix[i] = own;
      }
      mixRows(gradients, slots, count, mix, centres, null, clusters, width);
      addRows(gradients, slots, table, rows, count, width, ownMix);
      const centreGradient = state.centreGradients[chunk];
      for (let k = 0; k < clusters; k++) centreSquares[k] = centreMix[k];
      clear(centreGradient);
      addRows(centreGradient, null, centres, null, clusters, width, centreSquares);
      mixRows(centreGradient, null, clusters, mix, table, rows, count, width, true);
      return loss;
    }
    return { ofSources };
  },
);
