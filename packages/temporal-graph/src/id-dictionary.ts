import { InputError } from '@driftgraph/core';

/** The most entries that a JavaScript Map holds. */
const MOST_IDS = 2 ** 24;

/** Shorter ids first, so that 9 comes before 10 and n9 before n10. No locale is involved. */
export function compareIds(a: string, b: string): number {
  return a.length - b.length || (a < b ? -1 : a > b ? 1 : 0);
}

/** Numbers ids from 0, in the order in which they are added. */
export class IdDictionary {
  readonly ids: string[] = [];
  readonly #indices = new Map<string, number>();

  constructor(ids: Iterable<string> = []) {
    for (const id of ids) this.add(id);
  }

  /** The id's number, or −1. */
  indexOf(id: string): number {
    return this.#indices.get(id) ?? -1;
  }

  /** The id's number, new if need be. */
  add(id: string): number {
    const known = this.#indices.get(id);
    if (known !== undefined) return known;
    if (this.ids.length === MOST_IDS) {
      throw new InputError(`There are more than ${MOST_IDS} different ids, which is the limit.`);
    }
    this.#indices.set(id, this.ids.length);
    return this.ids.push(id) - 1;
  }
}
