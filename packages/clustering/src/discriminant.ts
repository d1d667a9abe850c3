import { createMatrix, type Matrix, rowOf } from '@driftgraph/core';
import { Arena, multiply } from '@driftgraph/kernels';
import { ClusterSums } from './cluster-sums.ts';
import { NearestCentres } from './nearest-centres.ts';
import type { PointSet } from './point-set.ts';

const SCORES_AT_ONCE = 2 ** 16;
/** The share of the usual variance that is added in every direction. */
const RIDGE = 0.05;
/** Lengths and variances below this share of the whole are rounding. */
const ROUNDING = 1e-6;

type Vector = Float32Array | Float64Array;

function dot(a: Vector, b: Vector): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}

function addScaled(to: Vector, scale: number, from: Vector): void {
  for (let i = 0; i < to.length; i++) to[i] += scale * from[i];
}

export function positionOfLargest(values: Float64Array): number {
  let best = 0;
  for (let i = 1; i < values.length; i++) if (values[i] > values[best]) best = i;
  return best;
}

const rowsOf = (matrix: Matrix) =>
  Array.from({ length: matrix.rows }, (_, row) => rowOf(matrix, row));

/** Gram–Schmidt: a basis of the vectors' span in which the covariance is the identity. */
function whiteningBasis(vectors: Vector[], covary: (vector: Vector) => Vector): Vector[] {
  const basis: Vector[] = [];
  const images: Vector[] = [];
  for (const vector of vectors) {
    if (basis.length === vector.length) break;
    const axis = Float64Array.from(vector);
    for (const [index, image] of images.entries()) addScaled(axis, -dot(axis, image), basis[index]);
    if (dot(axis, axis) <= ROUNDING * dot(vector, vector)) continue;
    const image = covary(axis);
    const length = Math.sqrt(dot(axis, image));
    basis.push(axis.map((value) => value / length));
    images.push(image.map((value) => value / length));
  }
  return basis;
}

/**
 * Linear discriminant analysis within the span of the centres. Unlike the nearest centre, it allows
 * for clusters of unequal size, and discounts directions in which clusters are spread out.
 */
export class Discriminant {
  readonly #points: PointSet;
  readonly #threads: number;
  /** Σ x xᵀ over the points. */
  readonly #moments: Vector[];
  readonly #search: NearestCentres;
  readonly #sums: ClusterSums;

  constructor(arena: Arena, points: PointSet, clusters: number, threads: number) {
    const { rows, columns, data } = points;
    const moments = arena.matrix(columns, columns);
    const shape = { rows: columns, inner: rows, columns, transposeLeft: true, threads };
    multiply(moments.data, data, data, shape);
    this.#points = points;
    this.#threads = threads;
    this.#moments = rowsOf(moments);
    this.#search = new NearestCentres(arena, points, createMatrix(clusters, columns), threads);
    this.#sums = new ClusterSums(arena, points, clusters);
  }

  /** The sizes of the clusters being scored. */
  get sizes(): Int32Array {
    return this.#sums.sizes;
  }

  /** Calls `visit` with each point's log-likelihood in each cluster, up to a constant, and the likeliest. */
  score(
    centres: Matrix,
    visit: (point: number, scores: Float64Array, best: number) => void,
    members?: Int32Array,
  ): void {
    const { rows, columns, data } = this.#points;
    const clusters = centres.rows;
    using arena = new Arena();
    const slopes = arena.matrix(clusters, columns);
    const intercepts = this.#fit(centres, slopes, members);
    const slab = Math.ceil(SCORES_AT_ONCE / clusters);
    const dots = arena.float32(slab * clusters);
    const scores = new Float64Array(clusters);
    const shape = { inner: columns, columns: clusters, transposeRight: true };
    for (let first = 0; first < rows; first += slab) {
      const count = Math.min(slab, rows - first);
      const product = { ...shape, rows: count, threads: this.#threads };
      multiply(dots, data.subarray(first * columns), slopes.data, product);
      for (let i = 0; i < count; i++) {
        for (let k = 0; k < clusters; k++) scores[k] = dots[i * clusters + k] + intercepts[k];
        visit(first + i, scores, positionOfLargest(scores));
      }
    }
  }

  /** Sizes and spread are those of `members`, or else of each centre's nearest points: then the centres alone fix the model. */
  #fit(centres: Matrix, slopes: Matrix, members?: Int32Array): number[] {
    const { rows, scatter } = this.#points;
    const { sizes } = this.#sums;
    this.#search.centres.data.set(centres.data);
    if (!members) this.#search.measureAll();
    this.#sums.assign(members ?? this.#search.nearest);
    this.#sums.recentre(this.#search.centres);
    const within = this.#moments.map((row) => Float64Array.from(row));
    for (const [cluster, mean] of rowsOf(this.#search.centres).entries()) {
      for (const [i, row] of within.entries()) addScaled(row, -sizes[cluster] * mean[i], mean);
    }
    const spread = (vector: Vector) => Float64Array.from(within, (row) => dot(row, vector) / rows);

    const vectors = rowsOf(centres);
    const along = (vector: Vector) => dot(vector, spread(vector)) / dot(vector, vector) || 0;
    const usual = vectors.reduce((sum, vector) => sum + along(vector), 0) / vectors.length;
    // Few points for each cluster say little about the shape.
    const ridge = (RIDGE + centres.rows / rows) * usual + (100 * ROUNDING * scatter) / rows;
    const covary = (vector: Vector) => spread(vector).map((value, i) => value + ridge * vector[i]);
    const basis = ridge > 0 ? whiteningBasis(vectors, covary) : [];
    return vectors.map((centre, cluster) => {
      const slope = rowOf(slopes, cluster);
      for (const axis of basis) addScaled(slope, dot(axis, centre), axis);
      return Math.log(sizes[cluster] + 1) - dot(slope, centre) / 2;
    });
  }
}
