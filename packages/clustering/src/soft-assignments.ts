import { createMatrix, type Matrix } from '@driftgraph/core';
import { Arena } from '@driftgraph/kernels';
import { Discriminant } from './discriminant.ts';
import { loadPoints, moveCentres } from './point-set.ts';

export function positionOfLargest(values: Float64Array): number {
  let best = 0;
  for (let i = 1; i < values.length; i++) if (values[i] > values[best]) best = i;
  return best;
}

/**
 * Turns log-likelihoods into shares that sum to 1, in place. It is a softmax with heavy tails,
 * (1 + x/2)⁻² for e⁻ˣ: a normal model would call nearly every node certain.
 */
export function toShares(scores: Float64Array): Float64Array {
  const best = scores[positionOfLargest(scores)];
  let sum = 0;
  for (let k = 0; k < scores.length; k++) {
    const root = 1 + (best - scores[k]) / 2;
    scores[k] = 1 / (root * root);
    sum += scores[k];
  }
  for (let k = 0; k < scores.length; k++) scores[k] /= sum;
  return scores;
}

/** Each node's share in each of a grouping's clusters, nodes × clusters. A row sums to 1. */
export function softAssignments(embedding: Matrix, { centres }: { centres: Matrix }): Matrix {
  const shares = createMatrix(embedding.rows, centres.rows);
  using arena = new Arena();
  const points = loadPoints(arena, embedding);
  const model = new Discriminant(arena, points, centres.rows, 1);
  model.score(moveCentres(centres, points, -1), (point, scores) => {
    shares.data.set(toShares(scores), point * centres.rows);
  });
  return shares;
}
