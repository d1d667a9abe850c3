import type { State } from '@driftgraph/core';
import type { Epoch } from './train.ts';

/** How far training has come. */
export interface Position {
  /** Those that are finished. */
  readonly epochs: Epoch[];
  /** The steps, summed loss and seconds of the epoch under way. */
  current: { done: number; loss: number; seconds: number };
  best: { epoch: number; mrr: number };
  lastGain: { epoch: number; mrr: number };
}

/** A run between two steps, as JSON and arrays. */
export interface DecrlCheckpoint {
  readonly meta: Position;
  /** Adam's moments, and the `latest`, `average` and `best` weights nested under those names. */
  readonly state: State;
}

export interface CheckpointOptions {
  /** Called at intervals during training, at its end, and when the signal aborts it. */
  onCheckpoint?: (checkpoint: DecrlCheckpoint) => void | Promise<void>;
  /** Default 60. */
  checkpointSeconds?: number;
  /** Goes on from a checkpoint of a run with the same facts and options. */
  resume?: DecrlCheckpoint;
}
