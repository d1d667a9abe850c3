import type { Preset, TrainingSettings } from '@driftgraph/backbone';
import type { OptionNames } from '@driftgraph/core';
import type { TemporalGraph } from '@driftgraph/temporal-graph';
import type { TgnOptions } from './network.ts';

export const OPTION_NAMES: OptionNames<TgnOptions> = {
  neighbours: true,
  heads: true,
  width: true,
  dropout: true,
};

export const PRESETS: Record<Preset, TgnOptions> = {
  default: { neighbours: 10, heads: 2, width: 64, dropout: 0.1 },
  paper: { neighbours: 10, heads: 2, width: 172, dropout: 0.1 },
};

const EVENTS_PER_BATCH = 200;
/** The network is as large for any graph, so it needs a number of steps and not of epochs. */
const LEAST_STEPS = 600;
const MOST_EPOCHS = 10;
const MOST_SHARING = 8;

export function trainingDefaults(graph: TemporalGraph, preset: Preset): Partial<TrainingSettings> {
  const perEvent = graph.directed ? 1 : 2;
  const shared = { batchSize: EVENTS_PER_BATCH * perEvent, negatives: 1 };
  if (preset === 'paper') {
    return { ...shared, epochs: 50, negativeDraw: 'uniform', learningRate: 1e-4 };
  }
  const epochs = Math.min(
    Math.ceil((LEAST_STEPS * EVENTS_PER_BATCH) / graph.eventCount),
    MOST_EPOCHS,
  );
  // A negative that samples of one time share is embedded once.
  const samplesPerTime = (graph.eventCount * perEvent) / graph.countTimestamps();
  const negativeSharing = Math.min(Math.floor(samplesPerTime), MOST_SHARING);
  return { ...shared, epochs, negativeSharing, history: 1, learningRate: 2e-3, schedule: 'linear' };
}
