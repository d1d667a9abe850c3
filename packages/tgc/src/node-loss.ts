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
  readAhead,
  squareRows,
} from '@driftgraph/kernels/internal';

/** The target distribution p: `width` clusters for each node, or −1, and its share in each. */
export interface Targets {
  readonly width: number;
  /** Absent if each node has all clusters, in their order. */
  readonly clusters?: Int32Array;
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
  /** The weight of each source, and of each centre, in its own gradient. */
  readonly ownMix: Float32Array;
  readonly centreMix: Float32Array;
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
    centreMix: arena.float32(rivals),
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
/** Lifts ratios near 1 to where `fastLog` is fast. It cancels between the two logarithms. */
const LIFT = 8;

class NodeLoss implements TermWork {
  readonly #state: NodeLossState;
  readonly #scratch: NodeLossScratch;
  /** Each cluster's place among the rivals, or −1. */
  readonly #placeOf: Int32Array;
  /** By rival: q before it is normalised, and p, for the source at hand. */
  readonly #kernels: Float64Array;
  readonly #shares: Float64Array;

  constructor(state: NodeLossState, thread: number) {
    this.#state = state;
    this.#scratch = state.scratch[thread];
    this.#placeOf = new Int32Array(state.centres.rows).fill(-1);
    this.#kernels = new Float64Array(this.#scratch.rivals.length);
    this.#shares = new Float64Array(this.#scratch.rivals.length);
  }

  ofSources(sources: SourceChunk): number {
    const { chunk, count, nodes, weights, table, rows, gradients, slots } = sources;
    const { rivals, dots, squares, centreSquares, mix, ownMix, centreMix } = this.#scratch;
    const { columns: width, data: centres } = this.#state.centres;
    const clusters = this.#gatherRivals(nodes, count);
    readAhead(centres, rivals, clusters, width);
    dotRows(dots, table, rows, count, centres, rivals, clusters, width);
    squareRows(squares, table, rows, count, width);
    squareRows(centreSquares, centres, rivals, clusters, width);
    for (let k = 0; k < clusters; k++) centreMix[k] = 0;
    let loss = 0;
    for (let i = 0; i < count; i++)
      loss += this.#ofSource(i, nodes[i], this.#state.weight * weights[i], clusters);
    for (let k = 0; k < clusters; k++) this.#placeOf[rivals[k]] = -1;
    mixRows(gradients, slots, count, mix, centres, rivals, clusters, width);
    addRows(gradients, slots, table, rows, count, width, ownMix);
    if (this.#state.centreGradients.length === 0) return loss;
    const centreGradient = this.#state.centreGradients[chunk];
    clear(centreGradient);
    addRows(centreGradient, rivals, centres, rivals, clusters, width, centreMix);
    mixRows(centreGradient, rivals, clusters, mix, table, rows, count, width, true);
    return loss;
  }

  #gatherRivals(nodes: Int32Array, count: number): number {
    const { width, clusters, shares } = this.#state.targets;
    const { rivals } = this.#scratch;
    const placeOf = this.#placeOf;
    readAhead(shares, nodes, count, width);
    if (!clusters) {
      for (let cluster = 0; cluster < width; cluster++) rivals[cluster] = cluster;
      return width;
    }
    readAhead(clusters, nodes, count, width);
    let found = 0;
    for (let i = 0; i < count; i++) {
      for (let slot = nodes[i] * width, end = slot + width; slot < end; slot++) {
        const cluster = clusters[slot];
        if (cluster < 0 || placeOf[cluster] >= 0) continue;
        placeOf[cluster] = found;
        rivals[found++] = cluster;
      }
    }
    return found;
  }

  /** Returns the `i`th source's loss, and fills its row of `mix`. */
  #ofSource(i: number, node: number, scale: number, clusters: number): number {
    const { width, clusters: named, shares: targets } = this.#state.targets;
    const { dots, squares, centreSquares, mix, ownMix, centreMix } = this.#scratch;
    const kernels = this.#kernels;
    const shares = this.#shares;
    const square = squares[i];
    let total = 0;
    for (let k = 0; k < clusters; k++) {
      const kernel = 1 / (1 + Math.abs(square + centreSquares[k] - 2 * dots[i * clusters + k]));
      kernels[k] = kernel;
      shares[k] = 0;
      total += kernel;
    }
    let mass = 0;
    let divergence = 0;
    for (let slot = 0; slot < width; slot++) {
      const share = targets[node * width + slot];
      if (!(share > 0)) continue;
      const k = named ? this.#placeOf[named[node * width + slot]] : slot;
      shares[k] = share;
      mass += share;
      divergence += share * fastLog((LIFT * share * total) / kernels[k]);
    }
    const massPerKernel = mass / total;
    let pulls = 0;
    for (let k = 0; k < clusters; k++) {
      const pull = 2 * scale * kernels[k] * (shares[k] - massPerKernel * kernels[k]);
      mix[i * clusters + k] = -pull;
      centreMix[k] += pull;
      pulls += pull;
    }
    ownMix[i] = pulls;
    return scale * (divergence - (mass > 0 ? mass * fastLog(LIFT * mass) : 0));
  }
}

export const nodeLoss: (state: NodeLossState) => Portable<TermWork> = definePortable(
  import.meta.url,
  'node-loss',
  (state: NodeLossState, thread) => new NodeLoss(state, thread),
);
