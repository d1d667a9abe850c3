import { InputError } from '@driftgraph/core';

/** The most entries of a JavaScript Map, such as the one that holds the nodes' labels. */
const MOST_IDS = 2 ** 24;

/** Shorter ids first, so that 9 comes before 10 and n9 before n10. No locale is involved. */
export function compareIds(a: string, b: string): number {
  return a.length - b.length || (a < b ? -1 : a > b ? 1 : 0);
}

/** A key is this many 32-bit words. A slot is a key with its id's number plus 1, or all zeros. */
const WORDS = 4;
const SLOT = WORDS + 1;
const LONGEST_PACKED = 4 * WORDS - 1;
const HASHED = -1;

const BATCH = 512;
/** Scratch space, for the ids that are being looked up. */
const keys = new Int32Array(WORDS * BATCH);
const homes = new Int32Array(BATCH);

/** Differs from run to run, so that no file is always slow. No result depends on it. */
const HASH_SEED = (Math.random() * 2 ** 32) | 0;

function mix(hash: number, bits: number): number {
  const product = Math.imul(hash ^ bits, 0x5bd1e995);
  return product ^ (product >>> 15);
}

/**
 * The key of a short Latin-1 id is its characters and its length, so finding it reads one place in
 * memory. Any other id's key is a hash and a mark, and the id is then compared as a string.
 */
function writeKey(id: string, start: number): void {
  const { length } = id;
  let a = 0;
  let b = 0;
  let c = 0;
  let d = length;
  let allBits = length > LONGEST_PACKED ? 256 : 0;
  for (let at = 0; at < length && allBits < 256; at++) {
    const code = id.charCodeAt(at);
    allBits |= code;
    if (at < 4) a = (a << 8) | code;
    else if (at < 8) b = (b << 8) | code;
    else if (at < 12) c = (c << 8) | code;
    else d |= code << (8 * (at - 11));
  }
  if (allBits >= 256) {
    a = HASH_SEED;
    for (let at = 0; at < length; at++) a = mix(a, id.charCodeAt(at));
    b = c = 0;
    d = HASHED;
  }
  keys[start] = a;
  keys[start + 1] = b;
  keys[start + 2] = c;
  keys[start + 3] = d;
}

/** Where the search for a key begins. */
function homeOf(words: Int32Array, start: number, slotCount: number): number {
  const half = mix(mix(HASH_SEED, words[start]), words[start + 1]);
  return SLOT * (mix(mix(mix(half, words[start + 2]), words[start + 3]), 0) & (slotCount - 1));
}

/**
 * Numbers ids from 0, in the order in which they are added. With millions of ids, a Map spends its
 * time waiting for memory, so this is a hash table of its own.
 */
export class IdDictionary {
  readonly ids: string[] = [];
  /** A power of two, of which at most two thirds are in use. */
  #slotCount = 16;
  #slots = new Int32Array(SLOT * this.#slotCount);

  constructor(ids: Iterable<string> = []) {
    for (const id of ids) this.add(id);
  }

  /** The id's number, or −1. */
  indexOf(id: string): number {
    writeKey(id, 0);
    const slot = this.#findSlot(id, 0, homeOf(keys, 0, this.#slotCount));
    return this.#slots[slot + WORDS] - 1;
  }

  /** The id's number, new if need be. */
  add(id: string): number {
    this.#makeRoom(1);
    writeKey(id, 0);
    return this.#add(id, 0, homeOf(keys, 0, this.#slotCount));
  }

  /** Writes the numbers of many ids to `numbers`, as `add` gives them, but sooner. */
  addAll(ids: readonly string[], numbers: Int32Array): void {
    for (let first = 0; first < ids.length; first += BATCH) {
      const count = Math.min(BATCH, ids.length - first);
      this.#makeRoom(count);
      const slots = this.#slots;
      for (let i = 0; i < count; i++) {
        writeKey(ids[first + i], WORDS * i);
        homes[i] = homeOf(keys, WORDS * i, this.#slotCount);
      }
      // This only brings each id's likely slots into the cache: in a short loop, the waits overlap.
      for (let i = 0; i < count; i++) {
        const thirdEnd = Math.min(homes[i] + 3 * SLOT, slots.length) - 1;
        numbers[first + i] = slots[homes[i]] ^ slots[thirdEnd];
      }
      for (let i = 0; i < count; i++) {
        numbers[first + i] = this.#add(ids[first + i], WORDS * i, homes[i]);
      }
    }
  }

  /** The id's slot, or the free one where it belongs. */
  #findSlot(id: string, start: number, home: number): number {
    const slots = this.#slots;
    for (let slot = home; ; slot = slot + SLOT < slots.length ? slot + SLOT : 0) {
      const number = slots[slot + WORDS] - 1;
      if (number < 0) return slot;
      const isSameKey =
        slots[slot] === keys[start] &&
        slots[slot + 1] === keys[start + 1] &&
        slots[slot + 2] === keys[start + 2] &&
        slots[slot + 3] === keys[start + 3];
      if (isSameKey && (keys[start + 3] !== HASHED || this.ids[number] === id)) return slot;
    }
  }

  #add(id: string, start: number, home: number): number {
    const slots = this.#slots;
    const slot = this.#findSlot(id, start, home);
    if (slots[slot + WORDS] === 0) {
      if (this.ids.length === MOST_IDS) {
        throw new InputError(`There are more than ${MOST_IDS} different ids, which is the limit.`);
      }
      for (let word = 0; word < WORDS; word++) slots[slot + word] = keys[start + word];
      // V8 keeps a substring of 13 characters or more as a view, which would hold on to a whole file.
      slots[slot + WORDS] = this.ids.push(id.length > 12 ? JSON.parse(JSON.stringify(id)) : id);
    }
    return slots[slot + WORDS] - 1;
  }

  #makeRoom(extra: number): void {
    const old = this.#slots;
    while (1.5 * (this.ids.length + extra) > this.#slotCount) this.#slotCount *= 2;
    if (old.length === SLOT * this.#slotCount) return;
    const slots = new Int32Array(SLOT * this.#slotCount);
    for (let from = 0; from < old.length; from += SLOT) {
      if (old[from + WORDS] === 0) continue;
      let slot = homeOf(old, from, this.#slotCount);
      while (slots[slot + WORDS] !== 0) slot = (slot + SLOT) % slots.length;
      for (let word = 0; word < SLOT; word++) slots[slot + word] = old[from + word];
    }
    this.#slots = slots;
  }
}
