import type { OptionNames } from '@driftgraph/core';

export interface TrainingSettings {
  epochs: number;
  /** Samples in a step. An undirected event gives two. */
  batchSize: number;
  order: 'time' | 'shuffled';
  /** l: how many earlier neighbours a sample holds. */
  history: number;
  /** Q: how many negatives a sample holds. */
  negatives: number;
  /** How many samples in a row have the same negatives. More is faster, and noisier. */
  negativeSharing: number;
  /** Negatives come in proportion to degree^0.75, or evenly from the nodes that are some sample's target. */
  negativeDraw: 'degree' | 'uniform';
  learningRate: number;
  /** `linear` lowers the rate to 0 over the run. */
  schedule: 'constant' | 'linear';
}

export const TRAINING_OPTIONS: OptionNames<TrainingSettings> = {
  epochs: true,
  batchSize: ['batch'],
  order: ['shuffle'],
  history: true,
  negatives: true,
  negativeSharing: true,
  negativeDraw: true,
  learningRate: ['lr'],
  schedule: true,
};
