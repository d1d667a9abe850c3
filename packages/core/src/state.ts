export type NumericArray = Float32Array | Float64Array | Int32Array | Uint8Array;

/** Named arrays: everything that a model needs to go on exactly where it was. */
export type State = Record<string, NumericArray>;
