import type { State } from '@driftgraph/core';
import type { Epoch } from '@driftgraph/forecast';
import type { WeightsMetadata } from '@driftgraph/forecast/internal';

/** How far DECRL's training has come. */
export interface Position {
  /** Those that are finished. */
  readonly epochs: Epoch[];
  /** The steps, summed loss and seconds of the epoch under way. */
  current: { done: number; loss: number; seconds: number };
  best: { epoch: number; mrr: number };
  lastGain: { epoch: number; mrr: number };
}

export const START: Position = {
  epochs: [],
  current: { done: 0, loss: 0, seconds: 0 },
  best: { epoch: 0, mrr: -1 },
  lastGain: { epoch: 0, mrr: -1 },
};

/** A run between two steps, as JSON and arrays. */
export interface DecrlCheckpoint {
  readonly meta: Position & {
    /** Once it is trained, which comes first. */
    readonly forecaster?: WeightsMetadata & { epochs: Epoch[]; bestEpoch: number };
  };
  /** The forecaster's weights, Adam's moments, and DECRL's `latest`, `average` and `best` weights. */
  readonly state: State;
}

export interface CheckpointOptions {
  /** Called after the forecaster's training, at intervals in DECRL's, at its end, and on an abort. */
  onCheckpoint?: (checkpoint: DecrlCheckpoint) => void | Promise<void>;
  /** Default 60. */
  checkpointSeconds?: number;
  /** Goes on from a checkpoint of a run with the same facts and options. */
  resume?: DecrlCheckpoint;
}
