import type { Links } from './encoder/window.ts';

/** Collects links in storage that is kept from one batch to the next. */
export class LinkList {
  #from = new Int32Array(1024);
  #to = new Int32Array(1024);
  #weights = new Float32Array(1024);
  #length = 0;

  add(from: number, to: number, weight: number): void {
    if (this.#length === this.#from.length) this.#grow();
    this.#from[this.#length] = from;
    this.#to[this.#length] = to;
    this.#weights[this.#length++] = weight;
  }

  /** A copy of the links, which leaves the list empty. */
  take(): Links {
    const length = this.#length;
    this.#length = 0;
    return {
      from: this.#from.slice(0, length),
      to: this.#to.slice(0, length),
      weights: this.#weights.slice(0, length),
    };
  }

  #grow(): void {
    const doubled = <T extends Int32Array | Float32Array>(old: T, fresh: T) => {
      fresh.set(old);
      return fresh;
    };
    this.#from = doubled(this.#from, new Int32Array(2 * this.#length));
    this.#to = doubled(this.#to, new Int32Array(2 * this.#length));
    this.#weights = doubled(this.#weights, new Float32Array(2 * this.#length));
  }
}
