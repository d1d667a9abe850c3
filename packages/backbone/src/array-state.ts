import { InputError, type State } from '@driftgraph/core';
import type { Encoder } from './backbone.ts';

/**
 * `save` and `restore` for state that lives in the given arrays. An array with a row for each node
 * may be restored from a shorter one, which is how a model grows.
 *
 * @example return { step, embeddings, ...arrayState({ table }) };
 */
export function arrayState(arrays: State): { save(): State } & Pick<Encoder, 'restore'> {
  return {
    save: () =>
      Object.fromEntries(Object.entries(arrays).map(([name, live]) => [name, live.slice()])),
    restore(state) {
      for (const [name, live] of Object.entries(arrays)) {
        if (!(state[name]?.length <= live.length)) {
          throw new InputError(
            `The saved "${name}" is missing or too long: it is of another model.`,
          );
        }
        live.set(state[name]);
      }
    },
  };
}
