import { InputError } from '@driftgraph/core';

/** The most entries of a JavaScript Map, such as the one that holds the nodes' labels. */
const MOST_IDS = 2 ** 24;

/** Shorter ids first, so that 9 comes before 10 and n9 before n10. No locale is involved. */
export function compareIds(a: string, b: string): number {
  return a.length - b.length || (a < b ? -1 : a > b ? 1 : 0);
}

/**
 * A slot is four 32-bit words, so that it lies within one cache line: three of an id's key, and a
 * last with the key's tag and, above that, the id's number plus 1. A free slot is all zeros.
 */
const SLOT = 4;
const LAST = 3;
const TAG_BITS = 5;
const TAG_MASK = 31;
const KEY_BITS = 96;
const HASHED = 31;

const COMMONEST = '0123456789abcdefghijklmnopqrstuvwxyzABCDEF +-_.,:;@/#()';
const SIX_BIT_CODES = new Int8Array(256).map((_, code) =>
  COMMONEST.indexOf(String.fromCharCode(code)),
);

const BATCH = 512;
/** Scratch space, for the ids that are being looked up. */
const keys = new Int32Array(SLOT * BATCH);
const homes = new Int32Array(BATCH);

/** Differs from run to run, so that no file is always slow. No result depends on it. */
const HASH_SEED = (Math.random() * 2 ** 32) | 0;

function mix(hash: number, bits: number): number {
  const product = Math.imul(hash ^ bits, 0x5bd1e995);
  return product ^ (product >>> 15);
}

/** Masked to a table's size, it is where the search for a key begins. */
function homeOf(high: number, middle: number, low: number): number {
  return mix(mix(mix(HASH_SEED, high), middle) ^ mix(HASH_SEED, low), 0) << 2;
}

function storeKey(start: number, high: number, middle: number, low: number, tag: number): void {
  keys[start] = high;
  keys[start + 1] = middle;
  keys[start + 2] = low;
  keys[start + LAST] = tag;
  homes[start >> 2] = homeOf(high, middle, low);
}

/**
 * The key of a short Latin-1 id is its characters, tagged with their number, so finding it reads
 * one place in memory.
 */
function writeKey(id: string, start: number): void {
  const { length } = id;
  let high = 0;
  let middle = 0;
  let low = 0;
  let allBits = 8 * length > KEY_BITS ? 256 : 0;
  for (let at = allBits ? length : 0; at < length; at++) {
    const code = id.charCodeAt(at);
    allBits |= code;
    high = (high << 8) | (middle >>> 24);
    middle = (middle << 8) | (low >>> 24);
    low = (low << 8) | code;
  }
  if (allBits < 256) storeKey(start, high, middle, low, length);
  else writeLongKey(id, start);
}

/** Up to 16 of the commonest characters fit too. Other ids are hashed, and compared as strings. */
function writeLongKey(id: string, start: number): void {
  const { length } = id;
  let high = 0;
  let middle = 0;
  let low = 0;
  let at = 0;
  for (; at < length && 6 * length <= KEY_BITS; at++) {
    const code = SIX_BIT_CODES[Math.min(id.charCodeAt(at), 255)];
    if (code < 0) break;
    high = (high << 6) | (middle >>> 26);
    middle = (middle << 6) | (low >>> 26);
    low = (low << 6) | code;
  }
  const tag = at === length ? length : HASHED;
  for (; at < length; at++) low = mix(low ^ HASH_SEED, id.charCodeAt(at));
  storeKey(start, high, middle, low, tag);
}

/** Whole numbers below this index a plain array, which is smaller and needs no hash. */
const MOST_DIRECT = MOST_IDS;

/** The whole number that the id spells in the usual way, if it is below `MOST_DIRECT`; or −1. */
function directKey(id: string): number {
  const { length } = id;
  if (length > 8 || length === 0 || (length > 1 && id.charCodeAt(0) === 48)) return -1;
  let value = 0;
  for (let at = 0; at < length; at++) {
    const digit = id.charCodeAt(at) - 48;
    if (digit >>> 0 > 9) return -1;
    value = (10 * value + digit) | 0;
  }
  return value < MOST_DIRECT ? value : -1;
}

/** The number of the id in a slot, or −1. */
const numberIn = (slots: Int32Array, slot: number) => (slots[slot + LAST] >> TAG_BITS) - 1;

/**
 * Numbers ids from 0, in the order in which they are added. With millions of ids, a Map spends its
 * time waiting for memory, so this is a hash table of its own.
 */
export class IdDictionary {
  readonly ids: string[] = [];
  /** A power of two of them, of which at most two thirds are in use. */
  #slots = new Int32Array(SLOT * 16);
  #slotsUsed = 0;
  /** For each direct key, its id's number plus 1. */
  #direct = new Int32Array();

  constructor(ids: Iterable<string> = []) {
    for (const id of ids) this.add(id);
  }

  /** The id's number, or −1. */
  indexOf(id: string): number {
    const key = directKey(id);
    if (key >= 0) return (this.#direct[key] ?? 0) - 1;
    writeKey(id, 0);
    return numberIn(this.#slots, this.#findSlot(id, 0));
  }

  /** The id's number, new if need be. */
  add(id: string): number {
    const key = directKey(id);
    if (key >= 0) return this.#addDirect(id, key);
    this.#makeRoom(1);
    writeKey(id, 0);
    return this.#add(id, 0);
  }

  /** Writes the numbers of many ids to `numbers`, as `add` gives them, but sooner. */
  addAll(ids: readonly string[], numbers: Int32Array): void {
    for (let first = 0; first < ids.length; first += BATCH) {
      const count = Math.min(BATCH, ids.length - first);
      if (directKey(ids[first]) < 0) this.#addHashed(ids, numbers, first, count);
      else this.#addNumbers(ids, numbers, first, count);
    }
  }

  /** For a batch that is likely to have whole numbers. */
  #addNumbers(ids: readonly string[], numbers: Int32Array, first: number, count: number): void {
    const direct = this.#direct;
    const end = first + count;
    for (let at = first; at < end; at++) numbers[at] = directKey(ids[at]);
    // A loop with nothing else in it lets the processor wait for many reads together.
    for (let at = first; at < end; at++) {
      numbers[at] = numbers[at] >>> 0 < direct.length ? direct[numbers[at]] - 1 : -1;
    }
    for (let at = first; at < end; at++) if (numbers[at] < 0) numbers[at] = this.add(ids[at]);
  }

  #addHashed(ids: readonly string[], numbers: Int32Array, first: number, count: number): void {
    this.#makeRoom(count);
    for (let i = 0; i < count; i++) writeKey(ids[first + i], SLOT * i);
    // Storing the result keeps the compiler from dropping the reads.
    numbers[first] = this.#readAhead(count);
    for (let i = 0; i < count; i++) numbers[first + i] = this.#add(ids[first + i], SLOT * i);
  }

  #addDirect(id: string, key: number): number {
    if (key >= this.#direct.length) {
      const old = this.#direct;
      this.#direct = new Int32Array(Math.min(MOST_DIRECT, 2 * key + 2));
      this.#direct.set(old);
    }
    this.#direct[key] ||= this.#append(id);
    return this.#direct[key] - 1;
  }

  /** Brings the likely slots into the cache. The fewer steps between reads, the more waits overlap. */
  #readAhead(count: number): number {
    const slots = this.#slots;
    const mask = slots.length - 1;
    let bits = 0;
    for (let i = 0; i < count; i += 4) {
      bits ^= slots[homes[i] & mask] ^ slots[homes[i + 1] & mask];
      bits ^= slots[homes[i + 2] & mask] ^ slots[homes[i + 3] & mask];
    }
    return bits;
  }

  /** The id's slot, or the free one where it belongs. */
  #findSlot(id: string, start: number): number {
    const slots = this.#slots;
    const tag = keys[start + LAST];
    const mask = slots.length - 1;
    for (let slot = homes[start >> 2] & mask; ; slot = (slot + SLOT) & mask) {
      if (slots[slot + LAST] === 0) return slot;
      const isSameKey =
        slots[slot + 2] === keys[start + 2] &&
        slots[slot + 1] === keys[start + 1] &&
        slots[slot] === keys[start] &&
        (slots[slot + LAST] & TAG_MASK) === tag;
      if (isSameKey && (tag !== HASHED || this.ids[numberIn(slots, slot)] === id)) return slot;
    }
  }

  #add(id: string, start: number): number {
    const slots = this.#slots;
    const slot = this.#findSlot(id, start);
    return slots[slot + LAST] === 0 ? this.#insert(id, start, slot) : numberIn(slots, slot);
  }

  #insert(id: string, start: number, slot: number): number {
    const key = directKey(id);
    if (key >= 0) return this.#addDirect(id, key);
    const count = this.#append(id);
    for (let word = 0; word < SLOT; word++) this.#slots[slot + word] = keys[start + word];
    this.#slots[slot + LAST] |= count << TAG_BITS;
    this.#slotsUsed++;
    return count - 1;
  }

  /** Returns the number of ids, with this one. */
  #append(id: string): number {
    if (this.ids.length === MOST_IDS) {
      throw new InputError(`There are more than ${MOST_IDS} different ids, which is the limit.`);
    }
    // V8 keeps a substring of 13 characters or more as a view, which would hold on to a whole file.
    return this.ids.push(id.length > 12 ? JSON.parse(JSON.stringify(id)) : id);
  }

  #makeRoom(extra: number): void {
    const old = this.#slots;
    let { length } = old;
    while (1.5 * SLOT * (this.#slotsUsed + extra) > length) length *= 2;
    if (length === old.length) return;
    const slots = new Int32Array(length);
    for (let from = 0; from < old.length; from += SLOT) {
      if (old[from + LAST] === 0) continue;
      let slot = homeOf(old[from], old[from + 1], old[from + 2]) & (length - 1);
      while (slots[slot + LAST] !== 0) slot = (slot + SLOT) & (length - 1);
      for (let word = 0; word < SLOT; word++) slots[slot + word] = old[from + word];
    }
    this.#slots = slots;
  }
}
