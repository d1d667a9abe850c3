import { sharedArray } from '@driftgraph/core';

/** Draws items in proportion to their weights in constant time, by Walker's alias method. */
export interface AliasTable {
  /** The chance that a draw which lands on an item keeps it, rather than taking its alias. */
  readonly keep: Float32Array;
  readonly alias: Int32Array;
}

export function createAliasTable(weights: Float64Array): AliasTable {
  const count = weights.length;
  let total = 0;
  for (let item = 0; item < count; item++) total += weights[item];
  const shares = new Float64Array(count);
  const keep = sharedArray(Float32Array, count);
  const alias = sharedArray(Int32Array, count);
  // Two stacks: items under their share grow from the start, and the others from the end.
  const waiting = new Int32Array(count);
  let light = 0;
  let heavy = count;
  for (let item = 0; item < count; item++) {
    shares[item] = weights[item] / (total / count);
    keep[item] = 1;
    waiting[shares[item] < 1 ? light++ : --heavy] = item;
  }
  while (light > 0 && heavy < count) {
    const item = waiting[--light];
    const donor = waiting[heavy];
    keep[item] = shares[item];
    alias[item] = donor;
    shares[donor] -= 1 - shares[item];
    if (shares[donor] < 1) waiting[light++] = waiting[heavy++];
  }
  return { keep, alias };
}

/** The item for a uniform number in [0, 1). */
export function drawAlias({ keep, alias }: AliasTable, uniform: number): number {
  const position = uniform * keep.length;
  const item = position | 0;
  // A branch would be mispredicted too often.
  return item + Number(position - item >= keep[item]) * (alias[item] - item);
}

/** Draws nodes in proportion to degree^0.75, as word2vec draws its negatives. */
export function negativeTable(degrees: ArrayLike<number>): AliasTable {
  const weights = new Float64Array(degrees.length);
  for (let node = 0; node < weights.length; node++) {
    weights[node] = Math.sqrt(degrees[node] * Math.sqrt(degrees[node]));
  }
  return createAliasTable(weights);
}
