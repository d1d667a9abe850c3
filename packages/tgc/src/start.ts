import type { Matrix, RunOptions } from '@driftgraph/core';
import { node2vec, startingEmbedding } from '@driftgraph/embed';
import type { TemporalGraph } from '@driftgraph/temporal-graph';
import { followDrift } from './drift.ts';
import type { TgcSettings } from './settings.ts';

/** The preset's starting embedding. `weights` are the events' in training. */
export async function presetStart(
  graph: TemporalGraph,
  settings: TgcSettings,
  weights: Float32Array | undefined,
  run: RunOptions,
): Promise<Matrix> {
  const { dimensions, preset, drift } = settings;
  if (preset === 'paper') return node2vec(graph, { ...run, dimensions });
  const start = await startingEmbedding(graph, { ...run, dimensions });
  if (drift && weights) followDrift(start, graph, weights);
  return start;
}
