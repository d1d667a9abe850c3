import type { TrainingLog } from '@driftgraph/backbone';
import type { State } from '@driftgraph/core';
import type { ClusterChoice } from './grouping.ts';
import type { TgcSettings } from './options.ts';

/** A run between two steps, as JSON and arrays. */
export interface TgcCheckpoint {
  readonly meta: {
    readonly settings: TgcSettings;
    readonly choice?: ClusterChoice;
    readonly log: TrainingLog;
  };
  /** `start`, and the state of the `encoder` and of the `objective` nested under those names. */
  readonly state: State;
}
