import { kmeans } from '@driftgraph/clustering';
import type { RunOptions } from '@driftgraph/core';
import { spectral } from '@driftgraph/embed';
import type { TemporalGraph } from '@driftgraph/temporal-graph';
import { normalise, sparseProduct, type tf } from '@driftgraph/tensor';

/** Spectral clusters of one static graph of all the events. */
export async function clusterGlobally(
  graph: TemporalGraph,
  clusters: number,
  run: RunOptions,
): Promise<Int32Array> {
  const shape = { dimensions: clusters, weighting: 'count', regularisation: 1 } as const;
  const points = await spectral(graph, { ...run, ...shape });
  return (await kmeans(points, { ...run, clusters, restarts: 5 })).assignments;
}

/** Gives G, the mean direction of each global cluster's members, from the normalised base table. */
export function globalCentres(
  labels: Int32Array,
  clusters: number,
): (entities: tf.Tensor2D) => tf.Tensor2D {
  const from = labels.map((_, entity) => entity).filter((entity) => labels[entity] >= 0);
  const to = from.map((entity) => labels[entity]);
  return (entities) => normalise(sparseProduct(entities, { from, to }, clusters));
}
