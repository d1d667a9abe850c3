type Holder<Value> = Record<symbol, Value | undefined>;

/**
 * A `WeakMap` that keeps each value in a field of its key. TensorFlow.js looks every tensor up in
 * two weak maps several times, which for small tensors takes longer than the arithmetic.
 */
export class FieldMap<Value> {
  readonly #field = Symbol();

  get(key: object): Value | undefined {
    return (key as Holder<Value>)[this.#field];
  }

  has(key: object): boolean {
    return this.get(key) !== undefined;
  }

  set(key: object, value: Value | undefined): void {
    (key as Holder<Value>)[this.#field] = value;
  }

  delete(key: object): boolean {
    const had = this.has(key);
    this.set(key, undefined);
    return had;
  }
}
