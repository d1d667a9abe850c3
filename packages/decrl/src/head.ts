import type { Matrix } from '@driftgraph/core';
import type { tf } from '@driftgraph/tensor';
import type { Drop } from './decoder.ts';
import type { Encoding } from './encoder/encoder.ts';
import type { Numbering } from './numbering.ts';
import type { Queries } from './queries.ts';

/** Gives a query's weights, in proportion to each candidate's chance. They last until the next call. */
export type Scorer = (row: number) => Float32Array;

/**
 * Runs DECRL's encoder for the queries' snapshot. The result has a row for each entity that `wanted`
 * has numbered so far.
 */
export type Encode = (wanted: Numbering) => Encoding;

export interface Logits {
  /** A row for each query, and a column for each candidate unless there is a `shortlist`. */
  readonly values: tf.Tensor2D;
  /** The prior's own `values`, where DECRL has added to them. */
  readonly prior?: tf.Tensor2D;
  readonly shortlist?: {
    /** The entity in each column, or −1. One more column stands for all the others. */
    entitiesOf(row: number): Int32Array;
    /** Spreads the columns' probabilities over all candidates. */
    expand(probabilities: Matrix): Scorer;
  };
}

/** Scores queries from their history alone. */
export type Prior = (queries: Queries, drop?: Drop) => Logits;

/** The last part of a network. It gets no `encode` when DECRL is left out. */
export type Head = (queries: Queries, encode?: Encode, drop?: Drop) => Logits;
