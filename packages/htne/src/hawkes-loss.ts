import type { ChunkView, TermWork } from '@driftgraph/backbone';
import { CHUNK_SIZE } from '@driftgraph/backbone/internal';
import {
  type Arena,
  clear,
  definePortable,
  fastExp,
  fastLog,
  type Portable,
} from '@driftgraph/kernels/internal';
import { type Batch, SOURCE } from '@driftgraph/temporal-graph';

/** One thread's working space, in the kernels' memory. */
interface HawkesScratch {
  /** For each history entry: w × f, and its row's dot product with the excitation's gradient. */
  readonly influence: Float32Array;
  readonly influenceSlopes: Float32Array;
  /** For each sample: e = Σ w f z_i, and the loss's gradient for it. */
  readonly excitations: Float32Array;
  readonly excitationGradients: Float32Array;
  /** For each candidate: e · z_v, and the loss's derivative for that. */
  readonly excitationDots: Float32Array;
  readonly excitationSlopes: Float32Array;
}

export function createHawkesScratch(arena: Arena, batch: Batch, width: number): HawkesScratch {
  const forEachSample = (values: number) => arena.float32(CHUNK_SIZE * values);
  return {
    influence: forEachSample(batch.historyLength),
    influenceSlopes: forEachSample(batch.historyLength),
    excitations: forEachSample(width),
    excitationGradients: forEachSample(width),
    excitationDots: forEachSample(1 + batch.negativeCount),
    excitationSlopes: forEachSample(1 + batch.negativeCount),
  };
}

interface HawkesState {
  readonly margin: number;
  /** δ, for each node. */
  readonly decayRates: Float32Array;
  /** Receives, for each sample, the gradient for its source's δ. */
  readonly decayGradients: Float32Array;
  readonly scratch: HawkesScratch[];
}

/**
 * Equations 1 to 4 of the TGC paper, where μ(a, b) = −‖a − b‖². The history is summed first, so a
 * candidate v costs one dot product for all of it:
 * Σ w f ‖z_i − z_v‖² = Σ w f ‖z_i‖² + ‖z_v‖² Σ w f − 2 e · z_v.
 */
class HawkesLoss implements TermWork {
  readonly #state: HawkesState;
  readonly #scratch: HawkesScratch;
  /** w, for each history entry. */
  readonly #attention: Float64Array;
  readonly #decayRates = new Float64Array(CHUNK_SIZE);
  /** For each sample: Σ w f and Σ w f ‖z_i‖², and the loss's derivative for each. */
  readonly #totalInfluence = new Float64Array(CHUNK_SIZE);
  readonly #totalSquares = new Float64Array(CHUNK_SIZE);
  readonly #totalInfluenceSlopes = new Float64Array(CHUNK_SIZE);
  readonly #totalSquareSlopes = new Float64Array(CHUNK_SIZE);

  constructor(state: HawkesState, thread: number) {
    this.#state = state;
    this.#scratch = state.scratch[thread];
    this.#attention = new Float64Array(this.#scratch.influence.length);
  }

  ofChunk(chunk: ChunkView): number {
    const { influence, influenceSlopes, excitations, excitationGradients } = this.#scratch;
    const { excitationDots, excitationSlopes } = this.#scratch;
    const { history, candidates } = chunk;
    this.#weighHistory(chunk);
    clear(excitations);
    chunk.sumInto(excitations, history, influence);
    chunk.dotWith(excitationDots, candidates, excitations);
    const loss = this.#scoreCandidates(chunk);
    chunk.addToGradients(candidates, excitationSlopes, excitations);
    clear(excitationGradients);
    chunk.sumInto(excitationGradients, candidates, excitationSlopes);
    chunk.dotWith(influenceSlopes, history, excitationGradients);
    chunk.addToGradients(history, influence, excitationGradients);
    this.#differentiateHistory(chunk);
    return loss;
  }

  /** (3) w is a softmax over μ(i, x), and f = exp(−δ × age). */
  #weighHistory({ batch, first, count, history, squares }: ChunkView): void {
    const { offsets, slots, dots } = history;
    const { nodes, stride, historyAges, historyLength } = batch;
    const { influence } = this.#scratch;
    const attention = this.#attention;
    const decayRates = this.#decayRates;
    // In a loop of their own, these cache misses overlap.
    for (let sample = 0; sample < count; sample++) {
      decayRates[sample] = this.#state.decayRates[nodes[(first + sample) * stride + SOURCE]];
    }
    for (let sample = 0; sample < count; sample++) {
      const latest = offsets[sample];
      const end = offsets[sample + 1];
      // The source's own square is the same for all, and leaves the softmax as it is.
      let nearest = Infinity;
      for (let entry = latest; entry < end; entry++) {
        attention[entry] = squares[slots[entry]] - 2 * dots[entry];
        nearest = Math.min(nearest, attention[entry]);
      }
      let total = 0;
      for (let entry = latest; entry < end; entry++) {
        attention[entry] = fastExp(nearest - attention[entry]);
        total += attention[entry];
      }
      const ages = (first + sample) * historyLength - latest;
      let totalInfluence = 0;
      let totalSquares = 0;
      for (let entry = latest; entry < end; entry++) {
        attention[entry] /= total;
        const weight = attention[entry] * fastExp(-decayRates[sample] * historyAges[ages + entry]);
        influence[entry] = weight;
        totalInfluence += weight;
        totalSquares += weight * squares[slots[entry]];
      }
      this.#totalInfluence[sample] = totalInfluence;
      this.#totalSquares[sample] = totalSquares;
    }
  }

  /** (1, 2) λ = μ(x, v) + Σ w f μ(i, v), and (4) −ln σ(λ) for the target, −ln σ(m − λ) for a negative. */
  #scoreCandidates(chunk: ChunkView): number {
    const { batch, first, count, sourceSlots, squares, squareSlopes } = chunk;
    const { offsets, slots, dots, dotSlopes } = chunk.candidates;
    const { excitationDots, excitationSlopes } = this.#scratch;
    const { margin } = this.#state;
    let loss = 0;
    for (let sample = 0; sample < count; sample++) {
      const weight = batch.weights[first + sample];
      const target = offsets[sample];
      const end = offsets[sample + 1];
      const ownSquares = squares[sourceSlots[sample]] + this.#totalSquares[sample];
      const reach = 1 + this.#totalInfluence[sample];
      // softplus(e) = max(e, 0) + ln(1 + exp(−|e|)); the product lets one logarithm serve them all.
      let excesses = 0;
      let product = 1;
      let slopes = 0;
      let slopesBySquare = 0;
      for (let entry = target; entry < end; entry++) {
        const slot = slots[entry];
        const square = squares[slot];
        const remoteness = ownSquares + reach * square - 2 * (dots[entry] + excitationDots[entry]);
        const error = entry === target ? remoteness : -remoteness - margin;
        const tail = fastExp(-Math.abs(error));
        if (error > 0) excesses += error;
        product *= 1 + tail;

        const sigmoid = (error > 0 ? 1 : tail) / (1 + tail);
        const slope = weight * (entry === target ? sigmoid : -sigmoid);
        dotSlopes[entry] -= 2 * slope;
        excitationSlopes[entry] = -2 * slope;
        squareSlopes[slot] += reach * slope;
        slopes += slope;
        slopesBySquare += slope * square;
      }
      squareSlopes[sourceSlots[sample]] += slopes;
      this.#totalSquareSlopes[sample] = slopes;
      this.#totalInfluenceSlopes[sample] = slopesBySquare;
      loss += weight * (excesses + fastLog(product));
    }
    return loss;
  }

  /** Back through the softmax and the decay. */
  #differentiateHistory({ batch, first, count, history, squares, squareSlopes }: ChunkView): void {
    const { offsets, slots, dotSlopes } = history;
    const { historyAges, historyLength } = batch;
    const { influence, influenceSlopes } = this.#scratch;
    const { decayGradients } = this.#state;
    const attention = this.#attention;
    for (let sample = 0; sample < count; sample++) {
      const latest = offsets[sample];
      const end = offsets[sample + 1];
      const ages = (first + sample) * historyLength - latest;
      const squareSlope = this.#totalSquareSlopes[sample];
      const commonSlope = this.#totalInfluenceSlopes[sample];
      let expected = 0;
      let decayGradient = 0;
      for (let entry = latest; entry < end; entry++) {
        influenceSlopes[entry] += commonSlope + squareSlope * squares[slots[entry]];
        const share = influence[entry] * influenceSlopes[entry];
        expected += share;
        decayGradient -= share * historyAges[ages + entry];
      }
      for (let entry = latest; entry < end; entry++) {
        const slope = attention[entry] * expected - influence[entry] * influenceSlopes[entry];
        squareSlopes[slots[entry]] += slope + squareSlope * influence[entry];
        dotSlopes[entry] -= 2 * slope;
      }
      decayGradients[first + sample] = decayGradient;
    }
  }
}

export const hawkesLoss: (state: HawkesState) => Portable<TermWork> = definePortable(
  import.meta.url,
  'hawkes',
  (state: HawkesState, thread) => new HawkesLoss(state, thread),
);
