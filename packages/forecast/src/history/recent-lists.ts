import { withRoom } from '../with-room.ts';

/**
 * For each group, a linked list of its entries, the latest touched first. An entry is in one group.
 *
 * @example for (let entry = lists.first(group); entry >= 0; entry = lists.next(entry)) …
 */
export class RecentLists {
  // Each holds entries plus one, so that 0 is none.
  #heads = new Int32Array(1024);
  #links = new Int32Array(2048);

  first(group: number): number {
    return group < 0 || group >= this.#heads.length ? -1 : this.#heads[group] - 1;
  }

  next(entry: number): number {
    return this.#links[2 * entry] - 1;
  }

  /** Writes the group's latest entries into `out` from `start` on, to `end` at most. Returns their end. */
  take(group: number, out: Int32Array, start: number, end: number): number {
    let at = start;
    for (let entry = this.first(group); entry >= 0 && at < end; entry = this.next(entry))
      out[at++] = entry;
    return at;
  }

  /** Puts the entry at the front of its group. */
  touch(group: number, entry: number): void {
    if (group >= this.#heads.length) this.#heads = withRoom(this.#heads, group + 1);
    if (2 * entry + 2 > this.#links.length) this.#links = withRoom(this.#links, 2 * entry + 2);
    const links = this.#links;
    const head = this.#heads[group];
    if (head === entry + 1) return;
    const after = links[2 * entry];
    const before = links[2 * entry + 1];
    if (before > 0) links[2 * before - 2] = after;
    if (after > 0) links[2 * after - 1] = before;
    if (head > 0) links[2 * head - 1] = entry + 1;
    links[2 * entry] = head;
    links[2 * entry + 1] = 0;
    this.#heads[group] = entry + 1;
  }
}
