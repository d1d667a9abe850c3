import { createMatrix, type Matrix, rowOf, selectRows } from '@driftgraph/core';
import { type Cut, cutOf } from './cuts.ts';

/** Many small clusters, to be joined into fewer. */
export interface Pieces {
  readonly centres: Matrix;
  readonly sizes: Int32Array;
  /** The graph's weight between each two pieces. */
  readonly ties: Float64Array;
}

/**
 * Which two clusters are joined next. `ward` takes those that lose the least variance. `distance`
 * weighs sizes by the root of Ward's factor, so that a small distinct cluster outlasts the halves of a
 * large one. `ties` takes those with the most weight between them for their degrees, as Bonald et
 * al.'s Paris does.
 */
export const LINKAGES = ['ward', 'distance', 'ties'] as const;
type Linkage = (typeof LINKAGES)[number];

export interface Merge {
  readonly centres: Matrix;
  readonly cut: Cut;
}

/** Joins pieces two at a time. */
export class Merger {
  readonly #linkage: Linkage;
  readonly #centres: Matrix;
  readonly #sizes: Float64Array;
  readonly #ties: Float64Array;
  readonly #volumes: Float64Array;
  /** For each two pieces, the lower first. */
  readonly #affinities: Float64Array;
  readonly #left: number[];

  constructor({ centres, sizes, ties }: Pieces, linkage: Linkage) {
    const count = centres.rows;
    this.#linkage = linkage;
    this.#centres = createMatrix(count, centres.columns, centres.data);
    this.#sizes = Float64Array.from(sizes);
    this.#ties = ties.slice();
    this.#volumes = this.#sizes.map((_, piece) =>
      ties.subarray(piece * count, (piece + 1) * count).reduce((sum, tie) => sum + tie),
    );
    this.#affinities = new Float64Array(count * count);
    this.#left = [...this.#sizes.keys()];
    for (let a = 0; a < count; a++) for (let b = a + 1; b < count; b++) this.#rate(a, b);
  }

  /** Goes on joining until `clusters` are left. */
  mergeTo(clusters: number): Merge {
    const left = this.#left;
    const count = this.#sizes.length;
    while (left.length > clusters) {
      let [best, largest] = [0, -Infinity];
      for (let i = 0; i < left.length; i++) {
        for (let j = i + 1; j < left.length; j++) {
          const pair = left[i] * count + left[j];
          if (this.#affinities[pair] > largest) [best, largest] = [pair, this.#affinities[pair]];
        }
      }
      this.#join(Math.floor(best / count), best % count);
    }
    const inside = Float64Array.from(left, (piece) => this.#ties[piece * count + piece]);
    const volumes = Float64Array.from(left, (piece) => this.#volumes[piece]);
    return { centres: selectRows(this.#centres, left), cut: cutOf(inside, volumes) };
  }

  #join(kept: number, gone: number): void {
    const [sizes, ties, count] = [this.#sizes, this.#ties, this.#sizes.length];
    sizes[kept] += sizes[gone];
    this.#volumes[kept] += this.#volumes[gone];
    ties[kept * count + kept] += ties[gone * count + gone] + 2 * ties[kept * count + gone];
    const [centre, other] = [rowOf(this.#centres, kept), rowOf(this.#centres, gone)];
    const pull = sizes[gone] / sizes[kept] || 0;
    for (let i = 0; i < centre.length; i++) centre[i] += pull * (other[i] - centre[i]);
    this.#left.splice(this.#left.indexOf(gone), 1);
    for (const piece of this.#left) {
      if (piece === kept) continue;
      ties[kept * count + piece] += ties[gone * count + piece];
      ties[piece * count + kept] = ties[kept * count + piece];
      this.#rate(Math.min(piece, kept), Math.max(piece, kept));
    }
  }

  /** Ties rate above 0 and distances below, so pieces without a tie are joined last, by distance. */
  #rate(a: number, b: number): void {
    const pair = a * this.#sizes.length + b;
    if (this.#linkage === 'ties' && this.#ties[pair] > 0) {
      this.#affinities[pair] = this.#ties[pair] / (this.#volumes[a] * this.#volumes[b]);
      return;
    }
    const { data, columns } = this.#centres;
    let gap = 0;
    for (let i = 0; i < columns; i++) gap += (data[a * columns + i] - data[b * columns + i]) ** 2;
    const smallness = 1 / this.#sizes[a] + 1 / this.#sizes[b];
    this.#affinities[pair] = -gap / (this.#linkage === 'ward' ? smallness : Math.sqrt(smallness));
  }
}
