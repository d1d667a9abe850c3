import type { Random } from '@driftgraph/core';
import type { Arena } from '@driftgraph/kernels/internal';

/** A sparse matrix over the different nodes of one walk, in the form that `sumRows` takes. */
export interface PairList {
  readonly offsets: Int32Array;
  /** The table row of each pair's other node. */
  readonly rows: Int32Array;
  readonly weights: Float32Array;
}

/** One thread's room for a walk's pairs, grouped by centre and again by context. */
export interface PairLists {
  readonly byCentre: PairList;
  readonly byContext: PairList;
}

export function createPairLists(arena: Arena, walkLength: number, window: number): PairLists {
  const most = walkLength * Math.min(2 * window, walkLength);
  const list = () => ({
    offsets: arena.int32(walkLength + 1),
    rows: arena.int32(most),
    weights: arena.float32(most),
  });
  return { byCentre: list(), byContext: list() };
}

/** Lists a walk's (centre, context) pairs with repeats merged: a walk returns to its nodes often. */
export class WalkPairs {
  /** For each of the walk's different nodes, its pairs as a centre, counting repeats. */
  readonly totals: Int32Array;
  readonly #lists: PairLists;
  readonly #window: number;
  /** The visits to each different node, as linked lists of positions. */
  readonly #firstVisit: Int32Array;
  readonly #nextVisit: Int32Array;
  /** For each different node, the latest pair in which it is the context. */
  readonly #latestPair: Int32Array;
  readonly #contexts: Int32Array;

  constructor(lists: PairLists, walkLength: number, window: number) {
    this.#lists = lists;
    this.#window = window;
    this.totals = new Int32Array(walkLength);
    this.#firstVisit = new Int32Array(walkLength);
    this.#nextVisit = new Int32Array(walkLength);
    this.#latestPair = new Int32Array(walkLength);
    this.#contexts = new Int32Array(lists.byCentre.rows.length);
  }

  /**
   * Fills the lists by centre, with each pair's count as its weight. `walk` holds positions among
   * the walk's `count` different nodes, and `contextRows` has their table rows.
   */
  collect(walk: Int32Array, count: number, contextRows: Int32Array, random: Random): void {
    const { offsets, rows, weights } = this.#lists.byCentre;
    const firstVisit = this.#firstVisit.fill(-1);
    const nextVisit = this.#nextVisit;
    const latestPair = this.#latestPair.fill(-1);
    const contexts = this.#contexts;
    for (let position = 0; position < walk.length; position++) {
      nextVisit[position] = firstVisit[walk[position]];
      firstVisit[walk[position]] = position;
    }
    let pairs = 0;
    for (let centre = 0; centre < count; centre++) {
      const firstPair = pairs;
      let total = 0;
      for (let visit = firstVisit[centre]; visit >= 0; visit = nextVisit[visit]) {
        // As in word2vec, each visit draws its own window.
        const reach = 1 + random.below(this.#window);
        const from = Math.max(visit - reach, 0);
        const to = Math.min(visit + reach, walk.length - 1);
        total += to - from;
        for (let position = from; position <= to; position++) {
          if (position === visit) continue;
          const context = walk[position];
          if (latestPair[context] >= firstPair) {
            weights[latestPair[context]]++;
            continue;
          }
          latestPair[context] = pairs;
          contexts[pairs] = context;
          rows[pairs] = contextRows[context];
          weights[pairs++] = 1;
        }
      }
      this.totals[centre] = total;
      offsets[centre + 1] = pairs;
    }
  }

  /** Copies the lists by centre, with the weights that they now have, into those by context. */
  transpose(count: number, centreRows: Int32Array): void {
    const { byCentre, byContext } = this.#lists;
    const { offsets, rows, weights } = byContext;
    const contexts = this.#contexts;
    const pairs = byCentre.offsets[count];
    for (let context = 0; context <= count; context++) offsets[context] = 0;
    for (let pair = 0; pair < pairs; pair++) offsets[contexts[pair]]++;
    for (let context = 0; context < count; context++) offsets[context + 1] += offsets[context];
    for (let centre = 0, pair = 0; centre < count; centre++) {
      for (const end = byCentre.offsets[centre + 1]; pair < end; pair++) {
        const entry = --offsets[contexts[pair]];
        rows[entry] = centreRows[centre];
        weights[entry] = byCentre.weights[pair];
      }
    }
  }
}
