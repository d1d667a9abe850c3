import type { TrainingLog } from '@driftgraph/backbone';
import type { ClusterCountChoice } from '@driftgraph/clustering';
import type { State } from '@driftgraph/core';
import type { TgcSettings } from './options.ts';

/** A run between two steps, as JSON and arrays. */
export interface TgcCheckpoint {
  readonly meta: {
    readonly settings: TgcSettings;
    readonly choice?: ClusterCountChoice;
    readonly log: TrainingLog;
  };
  /** `start`, its `assignments`, and the state of the `encoder` and of the `objective` nested under those names. */
  readonly state: State;
}
