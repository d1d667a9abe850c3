import { MOST_ROWS } from '../limits.ts';

type TypedArray = Int32Array | Float32Array | Float64Array;

/** A typed array that grows as it fills. */
export class GrowingArray<T extends TypedArray> {
  length = 0;
  #data: T;
  readonly #Type: new (
    length: number,
  ) => T;

  constructor(Type: new (length: number) => T) {
    this.#Type = Type;
    this.#data = new Type(4096);
  }

  push(value: number): void {
    if (this.length === this.#data.length) this.#grow();
    this.#data[this.length++] = value;
  }

  /** Adds room for `count` values, and returns a view of it to fill. */
  extend(count: number): T {
    while (this.length + count > this.#data.length) this.#grow();
    this.length += count;
    return this.#data.subarray(this.length - count, this.length) as T;
  }

  /** A view of what was pushed. */
  get values(): T {
    return this.#data.subarray(0, this.length) as T;
  }

  copy(): GrowingArray<T> {
    const copy = new GrowingArray(this.#Type);
    copy.#data = this.#copyData(this.#data.length);
    copy.length = this.length;
    return copy;
  }

  /** Room that is never written takes no memory, so large steps only save copying. */
  #grow(): void {
    const { length } = this.#data;
    this.#data = this.#copyData(Math.max(Math.min(16 * length, MOST_ROWS), 2 * length));
  }

  #copyData(capacity: number): T {
    const data = new this.#Type(capacity);
    data.set(this.values);
    return data;
  }
}
