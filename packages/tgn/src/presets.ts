import type { Preset, TrainingSettings } from '@driftgraph/backbone';
import type { TemporalGraph } from '@driftgraph/temporal-graph';
import type { TgnOptions } from './network.ts';

export const PRESETS: Record<Preset, TgnOptions> = {
  default: { neighbours: 10, heads: 2, width: 64, dropout: 0.1 },
  paper: { neighbours: 10, heads: 2, width: 172, dropout: 0.1 },
};

export function trainingDefaults(graph: TemporalGraph, preset: Preset): Partial<TrainingSettings> {
  const batchSize = 200 * (graph.directed ? 1 : 2);
  if (preset === 'paper') {
    return { epochs: 50, batchSize, negatives: 1, negativeDraw: 'uniform', learningRate: 1e-4 };
  }
  return { epochs: 2, batchSize, history: 1, negatives: 1, learningRate: 2e-3, schedule: 'linear' };
}
