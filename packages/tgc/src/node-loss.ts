import type { SourceChunk, TermWork } from '@driftgraph/backbone';
import { CHUNK_SIZE } from '@driftgraph/backbone/internal';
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
} from '@driftgraph/kernels/internal';

/** The target distribution p: `width` clusters for each node, or −1, and its share in each. */
export interface Targets {
  readonly width: number;
  readonly clusters: Int32Array;
  readonly shares: Float32Array;
}

interface NodeLossScratch {
  /** The clusters that the chunk's targets name. */
  readonly rivals: Int32Array;
  readonly dots: Float32Array;
  readonly squares: Float32Array;
  readonly centreSquares: Float32Array;
  /** The weight of each centre in each source's gradient, and the other way round. */
  readonly mix: Float32Array;
  readonly ownMix: Float32Array;
}

export function createNodeLossScratch(
  arena: Arena,
  clusters: number,
  width: number,
): NodeLossScratch {
  const rivals = Math.min(clusters, CHUNK_SIZE * width);
  return {
    rivals: arena.int32(rivals),
    dots: arena.float32(CHUNK_SIZE * rivals),
    squares: arena.float32(CHUNK_SIZE),
    centreSquares: arena.float32(rivals),
    mix: arena.float32(CHUNK_SIZE * rivals),
    ownMix: arena.float32(CHUNK_SIZE),
  };
}

export interface NodeLossState {
  readonly weight: number;
  readonly centres: Matrix;
  readonly targets: Targets;
  /** Receives each chunk's gradient for the centres, if they are trained. */
  readonly centreGradients: Float32Array[];
  readonly scratch: NodeLossScratch[];
}

/**
 * (5, 7) KL(p ‖ q) at each sample's source, where q_k ∝ 1 / (1 + ‖z − c_k‖²). q runs over the clusters
 * that the chunk's targets name, so with sparse targets the work does not grow with K.
 */
export const nodeLoss: (state: NodeLossState) => Portable<TermWork> = definePortable(
  import.meta.url,
  'node-loss',
  (state: NodeLossState, thread) => {
    const { weight, targets } = state;
    const { columns: width, data: centres } = state.centres;
    const { rivals, dots, squares, centreSquares, mix, ownMix } = state.scratch[thread];
    const placeOf = new Int32Array(state.centres.rows).fill(-1);
    const [kernels, shares, centreMix] = [0, 1, 2].map(() => new Float64Array(rivals.length));

    function gatherRivals({ nodes, count }: SourceChunk): number {
      let found = 0;
      for (let i = 0; i < count; i++) {
        for (let slot = nodes[i] * targets.width, end = slot + targets.width; slot < end; slot++) {
          const cluster = targets.clusters[slot];
          if (cluster < 0 || placeOf[cluster] >= 0) continue;
          placeOf[cluster] = found;
          rivals[found++] = cluster;
        }
      }
      return found;
    }

    /** Returns the `i`th source's loss, and fills its row of `mix`. */
    function ofSource(i: number, node: number, scale: number, clusters: number): number {
      let total = 0;
      for (let k = 0; k < clusters; k++) {
        kernels[k] = 1 / (1 + Math.abs(squares[i] + centreSquares[k] - 2 * dots[i * clusters + k]));
        total += kernels[k];
        shares[k] = 0;
      }
      let [mass, divergence] = [0, 0];
      for (let slot = node * targets.width, end = slot + targets.width; slot < end; slot++) {
        const share = targets.shares[slot];
        if (!(share > 0)) continue;
        const k = placeOf[targets.clusters[slot]];
        shares[k] = share;
        mass += share;
        divergence += share * fastLog((share * total) / kernels[k]);
      }
      ownMix[i] = 0;
      for (let k = 0; k < clusters; k++) {
        const pull = 2 * scale * kernels[k] * (shares[k] - (mass * kernels[k]) / total);
        mix[i * clusters + k] = -pull;
        centreMix[k] += pull;
        ownMix[i] += pull;
      }
      return scale * (divergence - (mass > 0 ? mass * Math.log(mass) : 0));
    }

    function ofSources(sources: SourceChunk): number {
      const { chunk, count, nodes, weights, table, rows, gradients, slots } = sources;
      const clusters = gatherRivals(sources);
      dotRows(dots, table, rows, count, centres, rivals, clusters, width);
      pairedDots(squares, table, rows, table, rows, count, width);
      pairedDots(centreSquares, centres, rivals, centres, rivals, clusters, width);
      centreMix.fill(0, 0, clusters);
      let loss = 0;
      for (let i = 0; i < count; i++) loss += ofSource(i, nodes[i], weight * weights[i], clusters);
      for (let k = 0; k < clusters; k++) placeOf[rivals[k]] = -1;
      mixRows(gradients, slots, count, mix, centres, rivals, clusters, width);
      addRows(gradients, slots, table, rows, count, width, ownMix);
      const centreGradient = state.centreGradients[chunk];
      if (!centreGradient) return loss;
      for (let k = 0; k < clusters; k++) centreSquares[k] = centreMix[k];
      clear(centreGradient);
      addRows(centreGradient, rivals, centres, rivals, clusters, width, centreSquares);
      mixRows(centreGradient, rivals, clusters, mix, table, rows, count, width, true);
      return loss;
    }
    return { ofSources };
  },
);
