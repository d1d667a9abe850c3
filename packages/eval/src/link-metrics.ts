import { InputError } from '@driftgraph/core';

type Truth = ArrayLike<number | boolean>;

/** The scores of the true items and of the false ones, each in rising order. */
function splitScores(truth: Truth, scores: ArrayLike<number>): [Float64Array, Float64Array] {
  if (truth.length !== scores.length) {
    throw new InputError(
      `The true labels number ${truth.length}, but the scores ${scores.length}.`,
    );
  }
  const all = Float64Array.from(scores);
  if (all.includes(NaN)) throw new InputError('A score is not a number.');
  const isTrue = (item: number) => Number(truth[item]) > 0;
  const positives = all.filter((_, item) => isTrue(item)).sort();
  if (positives.length === 0) throw new InputError('At least one item must be true.');
  return [positives, all.filter((_, item) => !isTrue(item)).sort()];
}

/**
 * The mean, over the true items, of the precision among all items that score at least as high.
 *
 * @example averagePrecision([1, 0, 1], [0.9, 0.8, 0.7]) // (1 + 2/3) / 2
 */
export function averagePrecision(truth: Truth, scores: ArrayLike<number>): number {
  const [positives, negatives] = splitScores(truth, scores);
  let [sum, positivesBelow, negativesBelow] = [0, 0, 0];
  for (const score of positives) {
    while (positives[positivesBelow] < score) positivesBelow++;
    while (negatives[negativesBelow] < score) negativesBelow++;
    const hits = positives.length - positivesBelow;
    sum += hits / (hits + negatives.length - negativesBelow);
  }
  return sum / positives.length;
}

/**
 * The chance that a true item outscores a false one. A tie counts a half.
 *
 * @example rocAuc([1, 0, 1], [0.9, 0.8, 0.7]) // 0.5
 */
export function rocAuc(truth: Truth, scores: ArrayLike<number>): number {
  const [positives, negatives] = splitScores(truth, scores);
  if (negatives.length === 0) throw new InputError('At least one item must be false.');
  let [wins, below, notAbove] = [0, 0, 0];
  for (const score of positives) {
    while (negatives[below] < score) below++;
    while (negatives[notAbove] <= score) notAbove++;
    wins += (below + notAbove) / 2;
  }
  return wins / (positives.length * negatives.length);
}
