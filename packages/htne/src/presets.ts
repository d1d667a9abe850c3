import type { Preset, TrainingSettings } from '@driftgraph/backbone';
import type { TemporalGraph } from '@driftgraph/temporal-graph';
import type { Optimiser } from './optimiser.ts';

export interface HtneOptions {
  /** m in −ln σ(m − λ), the loss of a negative. */
  margin: number;
  /** Either one moves only the rows of the batch. */
  optimiser: Optimiser;
}

export const PRESETS: Record<Preset, HtneOptions> = {
  default: { margin: 1, optimiser: 'sgd' },
  paper: { margin: 1, optimiser: 'adam' },
};

/** How often the average node is a source over a whole run, where an epoch does not already exceed it. */
const VISITS = 60;
const MOST_EPOCHS = 10;
/** The learning rate times those visits, so that a node moves as far in a dense graph as in a sparse one. */
const REACH = 0.7;
const HIGHEST_RATE = 0.03;

export function trainingDefaults(graph: TemporalGraph, preset: Preset): Partial<TrainingSettings> {
  if (preset === 'paper')
    return { epochs: 200, batchSize: 1024, order: 'time', learningRate: 0.01 };
  const visitsPerEpoch = ((graph.directed ? 1 : 2) * graph.eventCount) / graph.nodeCount;
  const epochs = Math.min(Math.ceil(VISITS / visitsPerEpoch), MOST_EPOCHS);
  const learningRate = Math.min(REACH / (epochs * visitsPerEpoch), HIGHEST_RATE);
  return { epochs, learningRate, batchSize: 512, negativeSharing: 8, schedule: 'linear' };
}
