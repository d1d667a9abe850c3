import type { Preset, TrainingSettings } from '@driftgraph/backbone';
import type { TemporalGraph } from '@driftgraph/temporal-graph';
import type { HtneOptions } from './htne.ts';

export const PRESETS: Record<Preset, HtneOptions> = {
  default: { margin: 0, optimiser: 'sgd' },
  paper: { margin: 1, optimiser: 'adam' },
};

export function trainingDefaults(_graph: TemporalGraph, preset: Preset): Partial<TrainingSettings> {
  if (preset === 'paper')
    return { epochs: 200, batchSize: 1024, order: 'time', learningRate: 0.01 };
  return { epochs: 5, batchSize: 512, negativeSharing: 8, learningRate: 0.01, schedule: 'linear' };
}
