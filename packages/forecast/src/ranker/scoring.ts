import { Lists, type Shape } from './lists.ts';
import { Ranker, type RankerState } from './ranker.ts';

const BATCH_ROWS = 2048;

/** Is given the scores of a batch, in which its own rows are `from` to `to` − 1. */
type Reader = (scores: Float32Array, from: number, to: number, lists: Lists) => void;

/** Scores queries in batches as they are described, so that one loop serves one query or millions. */
export class Scoring implements Disposable {
  /** Add one query and its candidates here, and then call `read`. */
  readonly lists: Lists;
  readonly #ranker: Ranker;
  #waiting: { end: number; reader: Reader }[] = [];

  constructor(shape: Shape, state: RankerState) {
    this.lists = new Lists(shape);
    this.#ranker = new Ranker(shape, state);
  }

  /** `reader` is called by `finish` at the latest. */
  read(reader: Reader): void {
    this.#waiting.push({ end: this.lists.candidates.count, reader });
    if (this.lists.candidates.count >= BATCH_ROWS) this.finish();
  }

  finish(): void {
    if (this.#waiting.length === 0) return;
    const { values } = this.#ranker.score(this.lists);
    this.#waiting.forEach(({ end, reader }, at) => {
      reader(values, this.#waiting[at - 1]?.end ?? 0, end, this.lists);
    });
    this.#waiting = [];
    this.lists.clear();
  }

  [Symbol.dispose](): void {
    this.#ranker[Symbol.dispose]();
  }
}
