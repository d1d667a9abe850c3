import type { SampleView, TermWork } from '@driftgraph/backbone';
import { definePortable, type Portable } from '@driftgraph/kernels/internal';

/** Keeps the cosine of a row of zeros at 0. */
const TINY = 1e-12;

/** (8) |1 − cos| to the target, its mean over the history, and the mean |cos| to the negatives. */
class BatchLoss implements TermWork {
  private readonly weight: number;

  constructor(weight: number) {
    this.weight = weight;
  }

  ofSample({ squares, squareSlopes, dots, dotSlopes, target, size }: SampleView): number {
    const historyShare = this.weight / (target - 1);
    const negativeShare = this.weight / (size - target - 1);
    const sourceSquare = squares[0] + TINY;
    let loss = 0;
    let weightedCosines = 0;
    for (let other = 1; other < size; other++) {
      const otherSquare = squares[other] + TINY;
      const inverseLengths = 1 / Math.sqrt(sourceSquare * otherSquare);
      const cosine = dots[other] * inverseLengths;
      let slope: number;
      if (other > target) {
        slope = cosine < 0 ? -negativeShare : negativeShare;
      } else {
        slope = other === target ? -this.weight : -historyShare;
        loss -= slope;
      }
      weightedCosines += slope * cosine;
      dotSlopes[other] += slope * inverseLengths;
      squareSlopes[other] -= (0.5 * slope * cosine) / otherSquare;
    }
    squareSlopes[0] -= (0.5 * weightedCosines) / sourceSquare;
    return loss + weightedCosines;
  }
}

export const batchLoss: (weight: number) => Portable<TermWork> = definePortable(
  import.meta.url,
  'batch-loss',
  (weight: number) => new BatchLoss(weight),
);
