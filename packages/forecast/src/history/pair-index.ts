import { withRoom } from '../with-room.ts';

/** Numbers pairs of whole numbers in the order in which they come. A `Map` holds only 2²⁴ keys. */
export class PairIndex {
  size = 0;
  #pairs = new Int32Array(2048);
  /** A hash table with linear probing, of each pair's number plus one. */
  #slots = new Int32Array(2048);

  left(pair: number): number {
    return this.#pairs[2 * pair];
  }

  right(pair: number): number {
    return this.#pairs[2 * pair + 1];
  }

  /** The pair's number, or −1. */
  find(left: number, right: number): number {
    return left < 0 ? -1 : this.#slots[this.#slotOf(left, right)] - 1;
  }

  /** The pair's number, which may be new. */
  add(left: number, right: number): number {
    const slot = this.#slotOf(left, right);
    if (this.#slots[slot] > 0) return this.#slots[slot] - 1;
    const pair = this.size++;
    this.#pairs = withRoom(this.#pairs, 2 * this.size);
    this.#pairs[2 * pair] = left;
    this.#pairs[2 * pair + 1] = right;
    this.#slots[slot] = pair + 1;
    if (2 * this.size > this.#slots.length) this.#rehash();
    return pair;
  }

  #slotOf(left: number, right: number): number {
    const slots = this.#slots;
    const pairs = this.#pairs;
    const mask = slots.length - 1;
    const mixed = Math.imul(Math.imul(left, 0x9e3779b1) + right, 0x85ebca6b);
    let slot = (mixed ^ (mixed >>> 15)) & mask;
    for (let held = slots[slot]; held > 0; held = slots[slot]) {
      if (pairs[2 * held - 2] === left && pairs[2 * held - 1] === right) break;
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  #rehash(): void {
    this.#slots = new Int32Array(2 * this.#slots.length);
    for (let pair = 0; pair < this.size; pair++) {
      this.#slots[this.#slotOf(this.left(pair), this.right(pair))] = pair + 1;
    }
  }
}
