import type { State } from '@driftgraph/core';

/** Something with state, such as `Parameters` or `Adam`. Its `restore` picks out its own keys. */
export interface Part {
  save(): State | Promise<State>;
  restore(state: State): unknown;
  dispose?(): void;
}

/**
 * A whole model's `save`, `restore` and `dispose`. The parts are restored in their order.
 *
 * @example return { step, embeddings, ...joinParts(parameters, optimiser, neighbours) };
 */
export function joinParts(...parts: Part[]): {
  save(): Promise<State>;
  restore(state: State): Promise<void>;
  dispose(): void;
} {
  return {
    save: async () => Object.assign({}, ...(await Promise.all(parts.map((part) => part.save())))),
    async restore(state) {
      for (const part of parts) await part.restore(state);
    },
    dispose() {
      for (const part of parts) part.dispose?.();
    },
  };
}
