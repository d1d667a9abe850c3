import type { Queries } from '@driftgraph/forecast/internal';
import type { tf } from '@driftgraph/tensor';
import type { Drop } from './decoder.ts';
import type { Encoding } from './encoder/encoder.ts';
import type { Numbering } from './numbering.ts';
import type { Shortlists } from './shortlists.ts';

/**
 * Runs DECRL's encoder for the queries' snapshot. The result has a row for each entity that `wanted`
 * has numbered so far.
 */
export type Encode = (wanted: Numbering) => Encoding;

/** Queries with the forecaster's answers, for a head that corrects those. */
export interface Asked extends Queries {
  readonly shortlists?: Shortlists;
}

/** The last part of a network. Its logits have a column for each candidate, or as the shortlists have. */
export type Head = (queries: Asked, encode: Encode, drop?: Drop) => tf.Tensor2D;
