import type { ChunkView, TermWork } from '@driftgraph/backbone';
import { definePortable, type Portable } from '@driftgraph/kernels/internal';

/** Keeps the cosine of a row of zeros at 0. */
const TINY = 1e-12;

/** (8) |1 − cos| to the target, its mean over the history, and the mean |cos| to the negatives. */
class BatchLoss implements TermWork {
  readonly #weight: number;
  /** For each slot: one over its length, and the sum of its cosines, each times the derivative for it. */
  #inverseLengths = new Float64Array(0);
  #weightedCosines = new Float64Array(0);

  constructor(weight: number) {
    this.#weight = weight;
  }

  ofChunk(chunk: ChunkView): number {
    const { slotCount, squares, squareSlopes } = chunk;
    if (this.#inverseLengths.length < squares.length) {
      this.#inverseLengths = new Float64Array(squares.length);
      this.#weightedCosines = new Float64Array(squares.length);
    }
    const inverseLengths = this.#inverseLengths;
    const weightedCosines = this.#weightedCosines;
    for (let slot = 0; slot < slotCount; slot++) {
      inverseLengths[slot] = 1 / Math.sqrt(squares[slot] + TINY);
      weightedCosines[slot] = 0;
    }
    const loss = this.#compareSamples(chunk);
    for (let slot = 0; slot < slotCount; slot++) {
      squareSlopes[slot] -=
        0.5 * weightedCosines[slot] * inverseLengths[slot] * inverseLengths[slot];
    }
    return loss;
  }

  #compareSamples({ batch, first, count, sourceSlots, candidates, history }: ChunkView): number {
    const inverseLengths = this.#inverseLengths;
    const weightedCosines = this.#weightedCosines;
    let loss = 0;
    for (let sample = 0; sample < count; sample++) {
      const weight = this.#weight * batch.weights[first + sample];
      const source = sourceSlots[sample];
      const sourceScale = inverseLengths[source];
      const target = candidates.offsets[sample];
      const negativeShare = weight / batch.negativeCount;
      let sum = 0;
      for (let entry = target, end = candidates.offsets[sample + 1]; entry < end; entry++) {
        const slot = candidates.slots[entry];
        const scale = sourceScale * inverseLengths[slot];
        const cosine = candidates.dots[entry] * scale;
        // A branch on the sign would be mispredicted half of the time.
        const slope = entry === target ? -weight : negativeShare * (1 - 2 * Number(cosine < 0));
        candidates.dotSlopes[entry] += slope * scale;
        weightedCosines[slot] += slope * cosine;
        sum += slope * cosine;
      }
      const latest = history.offsets[sample];
      const end = history.offsets[sample + 1];
      const historySlope = -weight / (end - latest);
      for (let entry = latest; entry < end; entry++) {
        const slot = history.slots[entry];
        const dotSlope = historySlope * sourceScale * inverseLengths[slot];
        history.dotSlopes[entry] += dotSlope;
        weightedCosines[slot] += dotSlope * history.dots[entry];
        sum += dotSlope * history.dots[entry];
      }
      weightedCosines[source] += sum;
      loss += sum + (end > latest ? 2 * weight : weight);
    }
    return loss;
  }
}

export const batchLoss: (weight: number) => Portable<TermWork> = definePortable(
  import.meta.url,
  'batch-loss',
  (weight: number) => new BatchLoss(weight),
);
