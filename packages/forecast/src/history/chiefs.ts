import { withRoom } from '../with-room.ts';
import type { RecentLists } from './recent-lists.ts';
import type { Tally } from './tally.ts';

interface Source {
  readonly lists: RecentLists;
  readonly tally: Tally;
  /** An entry's place in the tally, if that is not its own number. */
  readonly thingOf?: (entry: number) => number;
  readonly itemOf: (thing: number) => number;
}

/**
 * The weightiest few among each group's latest entries. They are weighed as of the group's last
 * event, so they can be kept until its next one.
 *
 * @example for (let at = chiefs.open(group), end = chiefs.end; at < end; at++) chiefs.items[at];
 */
export class Chiefs {
  items: Int32Array = new Int32Array(1024);
  /** Of the weight of all the entries that were read. */
  shares: Float32Array = new Float32Array(1024);
  /** Where the items of the group that was last opened end. */
  end = 0;
  readonly #source: Source;
  readonly #width: number;
  /** Room for the entries that are read of one group. */
  readonly #things: Int32Array;
  readonly #weights: Float64Array;
  /** For each group: 1 if its items are up to date, and where they start and end. */
  #kept = new Int32Array(3072);
  #used = 1;

  constructor(source: Source, width: number, depth: number) {
    this.#source = source;
    this.#width = width;
    this.#things = new Int32Array(depth);
    this.#weights = new Float64Array(depth);
  }

  /** Call when one of the group's entries has an event. */
  forget(group: number): void {
    if (3 * group < this.#kept.length) this.#kept[3 * group] = 0;
  }

  /** Where the group's items start. */
  open(group: number): number {
    if (group < 0) return this.end;
    const at = 3 * group;
    if (at + 3 > this.#kept.length) this.#kept = withRoom(this.#kept, at + 3);
    const kept = this.#kept;
    if (kept[at] === 0) {
      if (kept[at + 1] === 0) {
        kept[at + 1] = this.#used;
        this.#used += this.#width;
        this.items = withRoom(this.items, this.#used);
        this.shares = withRoom(this.shares, this.#used);
      }
      kept[at + 2] = this.#choose(group, kept[at + 1]);
      kept[at] = 1;
    }
    this.end = kept[at + 2];
    return kept[at + 1];
  }

  #choose(group: number, start: number): number {
    const { lists, tally, thingOf, itemOf } = this.#source;
    const { items, shares } = this;
    const [things, weights] = [this.#things, this.#weights];
    const count = lists.take(group, things, 0, things.length);
    if (count === 0) return start;
    for (let at = 0; thingOf && at < count; at++) things[at] = thingOf(things[at]);
    tally.weighAll(things, 0, count, tally.last(things[0]) + 1, weights);
    const limit = start + this.#width;
    let end = start;
    let total = 0;
    for (let read = 0; read < count; read++) {
      const weight = weights[read];
      total += weight;
      if (end === limit && weight <= shares[end - 1]) continue;
      let at = end < limit ? end++ : end - 1;
      for (; at > start && shares[at - 1] < weight; at--) {
        shares[at] = shares[at - 1];
        items[at] = items[at - 1];
      }
      shares[at] = weight;
      items[at] = things[read];
    }
    for (let at = start; at < end; at++) {
      items[at] = itemOf(items[at]);
      shares[at] /= total;
    }
    return end;
  }
}
