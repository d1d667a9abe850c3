import type { Matrix } from '@driftgraph/core';
import type { tf } from '@driftgraph/tensor';
import type { Drop } from './decoder.ts';
import type { Queries } from './queries.ts';

/** Gives a query's weights, in proportion to each candidate's chance. They last until the next call. */
export type Scorer = (row: number) => Float32Array;

/** DECRL's reading of some queries. */
export interface Reading {
  /** y, the decoder's output for each query. */
  readonly queries: tf.Tensor2D;
  /** What y is multiplied with: a row for each candidate. */
  readonly candidates: tf.Tensor2D;
  /** H̄ for each query's subject. */
  readonly subjects: tf.Tensor2D;
  /** H̄ or Q̄ for each query's other part. */
  readonly givens: tf.Tensor2D;
}

export interface Logits {
  /** A row for each query, and a column for each candidate unless there is a `shortlist`. */
  readonly values: tf.Tensor2D;
  readonly shortlist?: {
    columnOf(row: number, candidate: number): number;
    /** Spreads the columns' probabilities over all candidates. */
    expand(probabilities: Matrix): Scorer;
  };
}

/** The last part of a network. It has no reading when DECRL is left out. */
export type Head = (queries: Queries, reading?: Reading, drop?: Drop) => Logits;
