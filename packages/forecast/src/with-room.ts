type Column = Int8Array | Int32Array | Float32Array | Float64Array;

/** `array`, or a longer copy of it that has room for `length` values. */
export function withRoom<T extends Column>(array: T, length: number): T {
  if (length <= array.length) return array;
  const Type = array.constructor as new (length: number) => T;
  const longer = new Type(Math.max(length, Math.ceil(1.5 * array.length)));
  longer.set(array);
  return longer;
}
