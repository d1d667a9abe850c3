import { sharedArray } from '@driftgraph/core';

/**
 * Samples in columns. Sample `s` has `stride` entries of `nodes`, from `s * stride`: its source,
 * its target, `negativeCount` negatives, then `historyLength` earlier neighbours of the source,
 * latest first. Where the history is shorter, the source fills the rest.
 */
export interface Batch {
  /** The number of samples. The arrays may be longer. */
  size: number;
  readonly stride: number;
  readonly negativeCount: number;
  readonly historyLength: number;
  readonly nodes: Int32Array;
  /** Each sample's event in the graph. In time order, an undirected event's two samples are adjacent. */
  readonly events: Int32Array;
  readonly times: Float64Array;
  /** How much each sample's loss counts. The mean over a graph is 1. */
  readonly weights: Float32Array;
  /** How many history entries of each sample are real. */
  readonly historyCounts: Int32Array;
  /** `historyLength` for each sample: how long ago, as a share of the graph's span. */
  readonly historyAges: Float32Array;
}

/** Where a sample's entries stand. Its history starts at `FIRST_NEGATIVE + negativeCount`. */
export const SOURCE = 0;
export const TARGET = 1;
export const FIRST_NEGATIVE = 2;

/** An empty batch with room for `capacity` samples, in memory that threads share. */
export function createBatch(capacity: number, historyLength: number, negativeCount: number): Batch {
  const stride = FIRST_NEGATIVE + negativeCount + historyLength;
  return {
    size: 0,
    stride,
    negativeCount,
    historyLength,
    nodes: sharedArray(Int32Array, capacity * stride),
    events: sharedArray(Int32Array, capacity),
    times: sharedArray(Float64Array, capacity),
    weights: sharedArray(Float32Array, capacity),
    historyCounts: sharedArray(Int32Array, capacity),
    historyAges: sharedArray(Float32Array, capacity * historyLength),
  };
}
