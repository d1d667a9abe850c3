import type { Matrix } from '@driftgraph/core';
import { type Arena, addRows, readAhead } from '@driftgraph/kernels/internal';

const BLOCK = 64;
/** Moves gather in float32 for speed, and go into float64 before rounding can build up. */
const MOVES_BETWEEN_FOLDS = 4096;

/** Each cluster's size and sum of points, kept up by looking only at the points that moved. */
export class ClusterSums {
  readonly assignments: Int32Array;
  readonly sizes: Int32Array;
  readonly #points: Matrix;
  readonly #sums: Float64Array;
  readonly #changes: Float32Array;
  readonly #moved: Int32Array;
  readonly #from: Int32Array;
  readonly #to: Int32Array;

  constructor(arena: Arena, points: Matrix, clusters: number) {
    // Points begin in one more cluster, which nobody reads.
    this.assignments = new Int32Array(points.rows).fill(clusters);
    this.sizes = new Int32Array(clusters);
    this.#points = points;
    this.#sums = new Float64Array(clusters * points.columns);
    this.#changes = arena.float32((clusters + 1) * points.columns);
    this.#moved = arena.int32(BLOCK);
    this.#from = arena.int32(BLOCK);
    this.#to = arena.int32(BLOCK);
  }

  /** Moves every point to its entry of `next`. */
  assign(next: Int32Array): void {
    const { assignments, sizes } = this;
    let moves = 0;
    for (let point = 0; point < next.length; point++) {
      const from = assignments[point];
      if (from === next[point]) continue;
      if (from < sizes.length) sizes[from]--;
      sizes[next[point]]++;
      assignments[point] = next[point];
      this.#moved[moves % BLOCK] = point;
      this.#from[moves % BLOCK] = from;
      this.#to[moves % BLOCK] = next[point];
      if (++moves % BLOCK === 0) this.#move(BLOCK);
      if (moves % MOVES_BETWEEN_FOLDS === 0) this.#fold();
    }
    this.#move(moves % BLOCK);
    this.#fold();
  }

  /** Sets each centre to its cluster's mean, and returns how far each went. */
  recentre({ data, rows, columns }: Matrix): Float64Array {
    const shifts = new Float64Array(rows);
    for (let cluster = 0; cluster < rows; cluster++) {
      let squares = 0;
      for (let i = cluster * columns; i < (cluster + 1) * columns; i++) {
        const before = data[i];
        if (this.sizes[cluster] > 0) data[i] = this.#sums[i] / this.sizes[cluster];
        squares += (data[i] - before) ** 2;
      }
      shifts[cluster] = Math.sqrt(squares);
    }
    return shifts;
  }

  /** How much less the points' squared distances to these centres are than those to the origin. */
  scatterExplainedBy({ data, columns }: Matrix): number {
    const term = (value: number, i: number) =>
      value * (2 * this.#sums[i] - value * this.sizes[Math.floor(i / columns)]);
    return data.reduce((sum, value, i) => sum + term(value, i), 0);
  }

  #move(count: number): void {
    const { data, columns } = this.#points;
    readAhead(data, this.#moved, count, columns);
    addRows(this.#changes, this.#from, data, this.#moved, count, columns, -1);
    addRows(this.#changes, this.#to, data, this.#moved, count, columns);
  }

  #fold(): void {
    for (let i = 0; i < this.#sums.length; i++) this.#sums[i] += this.#changes[i];
    this.#changes.fill(0);
  }
}
