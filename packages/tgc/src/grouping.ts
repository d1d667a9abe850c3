import {
  type Grouping,
  type GroupOptions,
  groupNodes,
  kmeans,
  numberBySize,
  regroupNodes,
  softAssignments,
} from '@driftgraph/clustering';
import type { Matrix } from '@driftgraph/core';
import type { TemporalGraph } from '@driftgraph/temporal-graph';
import type { TgcSettings } from './options.ts';

type Clusters = Pick<Grouping, 'assignments' | 'centres'>;

/** The clusters of the starting embedding, whose centres the node-level loss begins from. */
export function groupStart(
  start: Matrix,
  graph: TemporalGraph,
  { preset }: TgcSettings,
  options: GroupOptions,
): Promise<Clusters> {
  return preset === 'paper' ? kmeans(start, options) : groupNodes(start, graph, options);
}

/**
 * The final clusters. Those of the default start, given as `first`, are carried through training:
 * a new search would often trade them for another optimum that is no better. A caller's own start
 * may say little about communities, so its result is searched afresh.
 */
export async function groupResult(
  embeddings: Matrix,
  graph: TemporalGraph,
  { preset }: TgcSettings,
  { first, ...options }: GroupOptions & { first?: Clusters },
): Promise<Grouping> {
  if (preset === 'paper') {
    const { assignments, centres } = await kmeans(embeddings, options);
    const shares = softAssignments(embeddings, graph, { centres }).data;
    const confidence = Float32Array.from(
      assignments,
      (cluster, node) => shares[node * centres.rows + cluster],
    );
    return numberBySize({ assignments, centres, confidence });
  }
  if (!first) return groupNodes(embeddings, graph, options);
  return numberBySize(await regroupNodes(embeddings, graph, { ...options, ...first }));
}
