import { checkInteger, type Matrix, type RunOptions } from '@driftgraph/core';
import type { TemporalGraph } from '@driftgraph/temporal-graph';
import { LANDMARKS, landmarkPmi, MOST_LANDMARKS } from './landmark-pmi.ts';

export interface StartOptions extends RunOptions {
  /** Default 128. */
  dimensions?: number;
  /** The number of clusters that will be looked for, if known. It matters only above 42. */
  clusters?: number;
}

const LANDMARKS_PER_CLUSTER = 3;

/**
 * The default start for training: a row of length 1 for each node, from the graph without its times.
 *
 * @example const start = await startingEmbedding(graph, { dimensions: 128, seed: 1 });
 */
export async function startingEmbedding(
  graph: TemporalGraph,
  options: StartOptions = {},
): Promise<Matrix> {
  const clusters = checkInteger('clusters', options.clusters ?? 1);
  const landmarks = Math.min(Math.max(LANDMARKS, LANDMARKS_PER_CLUSTER * clusters), MOST_LANDMARKS);
  return landmarkPmi(graph, { ...options, landmarks });
}
