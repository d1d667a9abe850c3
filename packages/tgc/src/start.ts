import type { Matrix, RunOptions } from '@driftgraph/core';
import { landmarkPmi } from '@driftgraph/embed';
import type { TemporalGraph } from '@driftgraph/temporal-graph';
import { followDrift } from './drift.ts';
import type { TgcSettings } from './settings.ts';

/** Long walks tell fields apart. Where the blocks are the communities, these many steps place a node as well. */
export const SHORT_WALK = 4;

/** The default start. `weights` are the events' in training. */
export async function walkStart(
  graph: TemporalGraph,
  { dimensions, drift }: TgcSettings,
  weights: Float32Array,
  run: RunOptions,
  steps?: number,
): Promise<Matrix> {
  const start = await landmarkPmi(graph, { ...run, dimensions, steps });
  if (drift) followDrift(start, graph, weights);
  return start;
}
