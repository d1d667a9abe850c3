export type NumericArray = Float32Array | Float64Array | Int32Array | Uint8Array;

/** Named arrays: everything that a model needs to go on exactly where it was. */
export type State = Record<string, NumericArray>;

/** Puts `part.` before each name, so that the states of several parts can be joined. */
export function nestState(part: string, state: State): State {
  return Object.fromEntries(
    Object.entries(state).map(([name, array]) => [`${part}.${name}`, array]),
  );
}

/** The state that `nestState` put under `part`. */
export function unnestState(part: string, state: State): State {
  const entries = Object.entries(state).filter(([name]) => name.startsWith(`${part}.`));
  return Object.fromEntries(entries.map(([name, array]) => [name.slice(part.length + 1), array]));
}
