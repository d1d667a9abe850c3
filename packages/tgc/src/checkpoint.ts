import type { TrainingLog } from '@driftgraph/backbone';
import type { State } from '@driftgraph/core';
import type { TgcSettings } from './settings.ts';

/** A run between two steps, as JSON and arrays. */
export interface TgcCheckpoint {
  readonly meta: { readonly settings: TgcSettings; readonly log: TrainingLog };
  /** `start`, and the state of the `encoder` and of the `objective` nested under those names. */
  readonly state: State;
}
