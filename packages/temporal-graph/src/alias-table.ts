import { sharedArray } from '@driftgraph/core';

/** Draws items in proportion to their weights in constant time, by Walker's alias method. */
export interface AliasTable {
  /** The chance that a draw which lands on an item keeps it, rather than taking its alias. */
  readonly keep: Float32Array;
  readonly alias: Int32Array;
}

export function createAliasTable(weights: Float64Array): AliasTable {
  const count = weights.length;
  const mean = weights.reduce((sum, weight) => sum + weight, 0) / count;
  const shares = weights.map((weight) => weight / mean);
  const keep = sharedArray(Float32Array, count).fill(1);
  const alias = sharedArray(Int32Array, count);
  const light: number[] = [];
  const heavy: number[] = [];
  for (let item = 0; item < count; item++) (shares[item] < 1 ? light : heavy).push(item);
  while (light.length > 0 && heavy.length > 0) {
    const item = light.pop() as number;
    const donor = heavy[heavy.length - 1];
    keep[item] = shares[item];
    alias[item] = donor;
    shares[donor] -= 1 - shares[item];
    if (shares[donor] < 1) light.push(heavy.pop() as number);
  }
  return { keep, alias };
}

/** The item for a uniform number in [0, 1). */
export function drawAlias({ keep, alias }: AliasTable, uniform: number): number {
  const position = uniform * keep.length;
  const item = position | 0;
  return position - item < keep[item] ? item : alias[item];
}

/** Draws nodes in proportion to degree^0.75, as word2vec draws its negatives. */
export function negativeTable(degrees: ArrayLike<number>): AliasTable {
  return createAliasTable(Float64Array.from(degrees, (degree) => degree ** 0.75));
}
