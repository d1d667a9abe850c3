import { sharedArray } from '@driftgraph/core';
import { atOnce, inSpans, type Work } from '@driftgraph/core/internal';

/** Draws items in proportion to their weights in constant time, by Walker's alias method. */
export interface AliasTable {
  /** The chance that a draw which lands on an item keeps it, rather than taking its alias. */
  readonly keep: Float32Array;
  readonly alias: Int32Array;
}

function* pairUp(weights: Float64Array): Work<AliasTable> {
  const count = weights.length;
  const mean = weights.reduce((sum, weight) => sum + weight, 0) / count;
  const shares = new Float64Array(count);
  const keep = sharedArray(Float32Array, count);
  const alias = sharedArray(Int32Array, count);
  // Two stacks: items under their share grow from the start, and the others from the end.
  const waiting = new Int32Array(count);
  let [light, heavy] = [0, count];
  yield* inSpans(count, (first, end) => {
    for (let item = first; item < end; item++) {
      shares[item] = weights[item] / mean;
      keep[item] = 1;
      waiting[shares[item] < 1 ? light++ : --heavy] = item;
    }
  });
  // Each turn settles one item.
  yield* inSpans(count, (first, end) => {
    for (let turn = first; turn < end && light > 0 && heavy < count; turn++) {
      const item = waiting[--light];
      const donor = waiting[heavy];
      keep[item] = shares[item];
      alias[item] = donor;
      shares[donor] -= 1 - shares[item];
      if (shares[donor] < 1) waiting[light++] = waiting[heavy++];
    }
  });
  return { keep, alias };
}

export function createAliasTable(weights: Float64Array): AliasTable {
  return atOnce(pairUp(weights));
}

/** The item for a uniform number in [0, 1). */
export function drawAlias({ keep, alias }: AliasTable, uniform: number): number {
  const position = uniform * keep.length;
  const item = position | 0;
  // A branch would be mispredicted too often.
  return item + Number(position - item >= keep[item]) * (alias[item] - item);
}

/** `negativeTable`, with pauses. */
export function* tableOfNegatives(degrees: ArrayLike<number>): Work<AliasTable> {
  const weights = new Float64Array(degrees.length);
  yield* inSpans(weights.length, (first, end) => {
    for (let node = first; node < end; node++) {
      weights[node] = Math.sqrt(degrees[node] * Math.sqrt(degrees[node]));
    }
  });
  return yield* pairUp(weights);
}

/** Draws nodes in proportion to degree^0.75, as word2vec draws its negatives. */
export function negativeTable(degrees: ArrayLike<number>): AliasTable {
  return atOnce(tableOfNegatives(degrees));
}
