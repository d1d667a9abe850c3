import type { Preset, TrainingSettings } from '@driftgraph/backbone';
import type { OptionNames } from '@driftgraph/core';
import type { TemporalGraph } from '@driftgraph/temporal-graph';

export interface TrendOptions {
  /** n: how many earlier events are sampled for a node, at each of the two hops. */
  neighbours: number;
  /** h: the width of the hidden layer. */
  width: number;
  /** η1: the weight of the node dynamics' loss. */
  dynamicsWeight: number;
  /** η2: the weight of the norms of α and β. */
  adaptationWeight: number;
}

export const OPTION_NAMES: OptionNames<TrendOptions> = {
  neighbours: true,
  width: true,
  dynamicsWeight: true,
  adaptationWeight: true,
};

export const PRESETS: Record<Preset, TrendOptions> = {
  default: { neighbours: 4, width: 16, dynamicsWeight: 0.01, adaptationWeight: 0.001 },
  paper: { neighbours: 10, width: 16, dynamicsWeight: 0.01, adaptationWeight: 0.001 },
};

const BATCH_SIZE = 400;
/** The network is as large for any graph, so it needs a number of steps and not of epochs. */
const LEAST_STEPS = 600;
const MOST_EPOCHS = 10;

export function trainingDefaults(graph: TemporalGraph, preset: Preset): Partial<TrainingSettings> {
  if (preset === 'paper') return { epochs: 20, batchSize: 1000, negatives: 1, learningRate: 1e-3 };
  const samples = graph.eventCount * (graph.directed ? 1 : 2);
  return {
    epochs: Math.min(Math.ceil((LEAST_STEPS * BATCH_SIZE) / samples), MOST_EPOCHS),
    batchSize: BATCH_SIZE,
    history: 1,
    negatives: 1,
    learningRate: 3e-3,
    schedule: 'linear',
  };
}
