import type { Matrix, RunOptions } from '@driftgraph/core';
import { perform, quietPause } from '@driftgraph/core/internal';
import { landmarkPmi } from '@driftgraph/embed';
import type { TemporalGraph } from '@driftgraph/temporal-graph';
import { followDrift } from './drift.ts';
import type { TgcSettings } from './settings.ts';

/** Long walks tell fields apart. Where the blocks are the communities, these many steps place a node as well. */
export const SHORT_WALK = 4;

/** The default start. `weights` are the events' in training, if those are known. */
export async function walkStart(
  graph: TemporalGraph,
  { dimensions, landmarks, drift }: TgcSettings,
  run: RunOptions,
  { weights, steps }: { weights?: Float32Array; steps?: number } = {},
): Promise<Matrix> {
  const start = await landmarkPmi(graph, { ...run, dimensions, landmarks, steps });
  if (drift) await perform(followDrift(start, graph, weights), quietPause(run.signal));
  return start;
}
