import { checkInteger, checkNumber, createMatrix, InputError, type Matrix } from '@driftgraph/core';
import {
  Arena,
  mapArrays,
  multiply,
  type Operation,
  unitRows,
  type View,
} from '@driftgraph/kernels';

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
/** Smaller memberships are raised to this, because arithmetic on denormal numbers is slow. */
const LEAST_MEMBERSHIP = 1e-20;

/** Turns each column of cosines into memberships raised to `power`, in place. `spare` holds a row. */
function cosinesToMemberships(
  { rows, columns, data }: Matrix,
  spare: Float32Array,
  fuzziness: number,
  power: number,
): void {
  const all = { data, offset: 0, steps: [columns, 1] };
  const ofPoint = { data: spare, offset: 0, steps: [0, 1] };
  const set = (out: View, operation: Operation, ...operands: (View | number)[]) =>
    mapArrays(operation, [rows, columns], out, operands, { threads: 1 });
  set(all, 'subtract', 1, all);
  set(all, 'clip', all, LEAST_DISTANCE, Infinity);
  // A softmax of the logarithms of the distances, which the nearest keeps from overflowing.
  set(ofPoint, 'minimum', all, all);
  set(all, 'divide', all, ofPoint);
  set(all, 'log', all);
  set(all, 'multiply', all, 1 / (1 - fuzziness));
  set(all, 'maximum', all, Math.log(LEAST_MEMBERSHIP) / power);
  set(ofPoint, 'expDifference', all, 0);
  mapArrays('log', [1, columns], ofPoint, [ofPoint], { threads: 1 });
  set(all, 'scaledDifference', power, all, ofPoint);
  set(all, 'expDifference', all, 0);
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
  const clusters = start.rows;
  using arena = new Arena();
  const [unit, centres] = [arena.float32(points.data), arena.float32(start.data)];
  const [ofPoints, ofCentres] = [arena.float32(rows), arena.float32(clusters)];
  const normalise = (table: Float32Array, scales: Float32Array) =>
    unitRows(table, table, { scales, width, threads: 1 });
  normalise(unit, ofPoints);
  normalise(centres, ofCentres);
  // A row for each cluster, as the element-wise primitives are fastest along long rows.
  const weights = arena.matrix(clusters, rows);
  const toCosines = { rows: clusters, inner: width, columns: rows, transposeRight: true };
  const toCentres = { rows: clusters, inner: rows, columns: width, add: true };
  const all = { data: centres, offset: 0, steps: [1] };
  for (let iteration = 0; iteration <= iterations; iteration++) {
    multiply(weights.data, centres, unit, { ...toCosines, threads: 1 });
    cosinesToMemberships(weights, ofPoints, fuzziness, iteration < iterations ? fuzziness : 1);
    if (iteration === iterations) break;
    mapArrays('multiply', [centres.length], all, [all, OWN_WEIGHT], { threads: 1 });
    multiply(centres, weights.data, unit, { ...toCentres, threads: 1 });
    normalise(centres, ofCentres);
  }
  const memberships = createMatrix(rows, clusters);
  for (let point = 0; point < rows; point++) {
    for (let cluster = 0; cluster < clusters; cluster++) {
      memberships.data[point * clusters + cluster] = weights.data[cluster * rows + point];
    }
  }
  return { centres: createMatrix(clusters, width, centres), memberships };
}
