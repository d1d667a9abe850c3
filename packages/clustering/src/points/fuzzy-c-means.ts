import {
  checkInteger,
  checkNumber,
  createMatrix,
  InputError,
  type Matrix,
  normaliseRows,
} from '@driftgraph/core';
import { Arena, fastExp, fastLog, multiply } from '@driftgraph/kernels/internal';

export interface FuzzyOptions {
  /** The exponent m, above 1. The nearer to 1, the harder the memberships. Default 2. */
  fuzziness?: number;
  /** Default 20. */
  iterations?: number;
}

export interface FuzzyResult {
  /** Of length 1. */
  readonly centres: Matrix;
  /** A row for each point, summing to 1. */
  readonly memberships: Matrix;
}

const LEAST_DISTANCE = 1e-6;
/** A centre that no point belongs to stays where it was. */
const OWN_WEIGHT = 1e-6;
/** Smaller memberships become 0, because arithmetic on denormal numbers is slow. */
const LEAST_MEMBERSHIP = 1e-15;

/** Turns each row of cosines into memberships u, or with `raised` into u^m, in place. */
function cosinesToMemberships({ columns, data }: Matrix, fuzziness: number, raised: boolean): void {
  const closeness = new Float64Array(columns);
  const shares = new Float64Array(columns);
  for (let start = 0; start < data.length; start += columns) {
    let nearest = Infinity;
    for (let j = 0; j < columns; j++) {
      closeness[j] = Math.max(1 - data[start + j], LEAST_DISTANCE);
      nearest = Math.min(nearest, closeness[j]);
    }
    let total = 0;
    for (let j = 0; j < columns; j++) {
      closeness[j] = nearest / closeness[j];
      shares[j] = fastExp(fastLog(1 / closeness[j]) / (1 - fuzziness));
      total += shares[j];
    }
    // u^m = share × closeness / total^m, which saves a second power for each entry.
    const divisor = raised ? total ** fuzziness : total;
    for (let j = 0; j < columns; j++) {
      const value = (shares[j] * (raised ? closeness[j] : 1)) / divisor;
      data[start + j] = value < LEAST_MEMBERSHIP ? 0 : value;
    }
  }
}

/**
 * Fuzzy c-means under the cosine distance, from the centres in `start`.
 *
 * @example const { memberships } = fuzzyCMeans(points, start, { fuzziness: 1.5 });
 */
export function fuzzyCMeans(
  points: Matrix,
  start: Matrix,
  options: FuzzyOptions = {},
): FuzzyResult {
  const fuzziness = checkNumber('fuzziness', options.fuzziness ?? 2, 1.001, 10);
  const iterations = checkInteger('iterations', options.iterations ?? 20, 0);
  const { rows, columns: width } = points;
  if (start.columns !== width) {
    throw new InputError(`The centres have ${start.columns} columns, but the points ${width}.`);
  }
  using arena = new Arena();
  const unit = normaliseRows(arena.copyMatrix(points));
  const centres = normaliseRows(arena.copyMatrix(start));
  const weights = arena.matrix(rows, start.rows);
  const toCosines = { rows, inner: width, columns: start.rows, transposeRight: true, threads: 1 };
  const toCentres = { rows: start.rows, inner: rows, columns: width, transposeLeft: true };
  for (let iteration = 0; iteration <= iterations; iteration++) {
    multiply(weights.data, unit.data, centres.data, toCosines);
    cosinesToMemberships(weights, fuzziness, iteration < iterations);
    if (iteration === iterations) break;
    for (let i = 0; i < centres.data.length; i++) centres.data[i] *= OWN_WEIGHT;
    multiply(centres.data, weights.data, unit.data, { ...toCentres, add: true, threads: 1 });
    normaliseRows(centres);
  }
  return {
    centres: createMatrix(start.rows, width, centres.data),
    memberships: createMatrix(rows, start.rows, weights.data),
  };
}
