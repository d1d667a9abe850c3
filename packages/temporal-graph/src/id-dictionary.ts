import { InputError } from '@driftgraph/core';

/** The most entries of a JavaScript Map, such as the one that holds the nodes' labels. */
const MOST_IDS = 2 ** 24;

/** Shorter ids first, so that 9 comes before 10 and n9 before n10. No locale is involved. */
export function compareIds(a: string, b: string): number {
  return a.length - b.length || (a < b ? -1 : a > b ? 1 : 0);
}

/** Differs from run to run, so that no file is always slow. No result depends on it. */
const HASH_SEED = (Math.random() * 2 ** 32) | 0;

function hashOf(id: string): number {
  let hash = HASH_SEED;
  for (let at = 0; at < id.length; at++) {
    hash = Math.imul(hash ^ id.charCodeAt(at), 0x5bd1e995);
    hash ^= hash >>> 15;
  }
  return hash;
}

/**
 * Numbers ids from 0, in the order in which they are added. It is a hash table of its own since,
 * unlike a Map, it can then look up many ids at once.
 */
export class IdDictionary {
  readonly ids: string[] = [];
  /** Pairs of a hash and its id's number plus 1, or zeros. At most half are in use. */
  #slots = new Int32Array(32);

  constructor(ids: Iterable<string> = []) {
    for (const id of ids) this.#add(id, hashOf(id), false);
  }

  /** The id's number, or −1. */
  indexOf(id: string): number {
    return this.#slots[this.#findSlot(id, hashOf(id)) + 1] - 1;
  }

  /** The id's number, new if need be. */
  add(id: string): number {
    return this.#add(id, hashOf(id), true);
  }

  /**
   * The numbers of a few hundred ids, as `add` gives them. With millions of ids the time goes on
   * waiting for memory, and short loops let the processor wait for many reads together.
   */
  addAll(batch: readonly string[]): Int32Array {
    const { ids } = this;
    const slots = this.#slots;
    const mask = slots.length - 2;
    const hashes = new Int32Array(batch.length);
    const numbers = new Int32Array(batch.length);
    for (let i = 0; i < batch.length; i++) hashes[i] = hashOf(batch[i]);
    // This loop only brings the slots into the cache, as the one over lengths does the strings.
    for (let i = 0; i < batch.length; i++) numbers[i] = slots[(hashes[i] & mask) + 1] - 1;
    for (let i = 0; i < batch.length; i++) {
      let slot = hashes[i] & mask;
      while (slots[slot + 1] !== 0 && slots[slot] !== hashes[i]) slot = (slot + 2) & mask;
      numbers[i] = slots[slot + 1] - 1;
    }
    for (let i = 0; i < batch.length; i++) {
      if (numbers[i] >= 0 && ids[numbers[i]].length !== batch[i].length) numbers[i] = -1;
    }
    for (let i = 0; i < batch.length; i++) {
      if (numbers[i] >= 0 && ids[numbers[i]] === batch[i]) continue;
      numbers[i] = this.#add(batch[i], hashes[i], true);
    }
    return numbers;
  }

  /** The id's slot, or the free one where it belongs. */
  #findSlot(id: string, hash: number): number {
    const slots = this.#slots;
    const mask = slots.length - 2;
    let slot = hash & mask;
    while (
      slots[slot + 1] !== 0 &&
      (slots[slot] !== hash || this.ids[slots[slot + 1] - 1] !== id)
    ) {
      slot = (slot + 2) & mask;
    }
    return slot;
  }

  #add(id: string, hash: number, copy: boolean): number {
    const slot = this.#findSlot(id, hash);
    if (this.#slots[slot + 1] !== 0) return this.#slots[slot + 1] - 1;
    if (this.ids.length === MOST_IDS) {
      throw new InputError(`There are more than ${MOST_IDS} different ids, which is the limit.`);
    }
    // V8 keeps a substring of 13 characters or more as a view, which would hold on to a whole file.
    const count = this.ids.push(copy && id.length > 12 ? JSON.parse(JSON.stringify(id)) : id);
    this.#slots[slot] = hash;
    this.#slots[slot + 1] = count;
    if (4 * count > this.#slots.length) this.#grow();
    return count - 1;
  }

  #grow(): void {
    const old = this.#slots;
    const slots = new Int32Array(2 * old.length);
    const mask = slots.length - 2;
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      let slot = old[from] & mask;
      while (slots[slot + 1] !== 0) slot = (slot + 2) & mask;
      slots[slot] = old[from];
      slots[slot + 1] = old[from + 1];
    }
    this.#slots = slots;
  }
}
