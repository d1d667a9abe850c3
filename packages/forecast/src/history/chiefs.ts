import { withRoom } from '../with-room.ts';
import type { RecentLists } from './recent-lists.ts';
import type { Tally } from './tally.ts';

interface Source {
  readonly lists: RecentLists;
  readonly tally: Tally;
  /** An entry's place in the tally, if that is not its own number. */
  readonly thingOf?: (entry: number) => number;
  readonly itemOf: (entry: number) => number;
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
  readonly #depth: number;
  /** For each group: 1 if its items are up to date, and where they start and end. */
  #kept = new Int32Array(3072);
  #used = 1;

  constructor(source: Source, width: number, depth: number) {
    this.#source = source;
    this.#width = width;
    this.#depth = depth;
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
    const latest = lists.first(group);
    if (latest < 0) return start;
    const step = tally.last(thingOf ? thingOf(latest) : latest) + 1;
    const limit = start + this.#width;
    let end = start;
    let total = 0;
    for (let entry = latest, read = 0; entry >= 0 && read < this.#depth; read++) {
      const weight = tally.weight(thingOf ? thingOf(entry) : entry, step);
      total += weight;
      if (end < limit || weight > shares[end - 1]) {
        let at = end < limit ? end++ : end - 1;
        for (; at > start && shares[at - 1] < weight; at--) {
          shares[at] = shares[at - 1];
          items[at] = items[at - 1];
        }
        shares[at] = weight;
        items[at] = itemOf(entry);
      }
      entry = lists.next(entry);
    }
    for (let at = start; at < end; at++) shares[at] /= total;
    return end;
  }
}
