import { withRoom } from '../with-room.ts';
import type { RecentLists } from './recent-lists.ts';
import type { Tally } from './tally.ts';

/**
 * Groups' latest entries with their weights at one step, side by side. A list is scattered through
 * memory, and many queries of a step read the same one.
 *
 * @example for (let at = latest.open(group, step); at < latest.end; at++) latest.items[at];
 */
export class Latest {
  items: Int32Array = new Int32Array(1024);
  weights: Float64Array = new Float64Array(1024);
  /** For the group that was last opened: where its items end, and how many are of the last step. */
  end = 0;
  current = 0;
  readonly #lists: RecentLists;
  readonly #tally: Tally;
  readonly #itemOf: (entry: number) => number;
  readonly #limitOf: (current: number) => number;
  readonly #kept = new Map<number, { start: number; end: number; current: number }>();
  #step = -1;
  #used = 0;

  /** `limitOf` says how many entries are read, when so many of them are of the last step. */
  constructor(
    lists: RecentLists,
    tally: Tally,
    itemOf: (entry: number) => number,
    limitOf: (current: number) => number,
  ) {
    this.#lists = lists;
    this.#tally = tally;
    this.#itemOf = itemOf;
    this.#limitOf = limitOf;
  }

  /** Where the group's items start, the latest first. */
  open(group: number, step: number): number {
    if (step !== this.#step) {
      this.#kept.clear();
      this.#step = step;
      this.#used = 0;
    }
    const { start, end, current } = this.#kept.get(group) ?? this.#read(group, step);
    this.end = end;
    this.current = current;
    return start;
  }

  #read(group: number, step: number) {
    const [lists, tally, start] = [this.#lists, this.#tally, this.#used];
    let current = 0;
    for (let entry = lists.first(group); entry >= 0; entry = lists.next(entry), current++) {
      if (tally.last(entry) !== step - 1 || current >= this.#limitOf(current)) break;
    }
    const limit = start + this.#limitOf(current);
    if (limit > this.items.length) {
      this.items = withRoom(this.items, limit);
      this.weights = withRoom(this.weights, limit);
    }
    const { items } = this;
    const end = lists.take(group, items, start, limit);
    tally.weighAll(items, start, end, step, this.weights);
    for (let at = start; at < end; at++) items[at] = this.#itemOf(items[at]);
    this.#used = end;
    this.#kept.set(group, { start, end, current });
    return { start, end, current };
  }
}
