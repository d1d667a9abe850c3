import { type Matrix, type RunOptions, selectRows } from '@driftgraph/core';
import type { TemporalGraph } from '@driftgraph/temporal-graph';
import { kmeans } from './kmeans.ts';
import { eachShare } from './soft-assignments.ts';

export interface GroupOptions extends RunOptions {
  clusters: number;
}

export interface Grouping {
  /** Each node's cluster. Cluster 0 is the largest, and none is empty. */
  readonly assignments: Int32Array;
  readonly centres: Matrix;
  /** Each node's share in its own cluster, from 0 to 1. */
  readonly confidence: Float32Array;
}

/** The final clusters of a graph's nodes, from their embedding. */
export async function groupNodes(
  embedding: Matrix,
  _graph: TemporalGraph,
  options: GroupOptions,
): Promise<Grouping> {
  const found = await kmeans(embedding, options);
  const sizes = new Int32Array(options.clusters);
  for (const cluster of found.assignments) sizes[cluster]++;
  const order = [...sizes.keys()].sort((a, b) => sizes[b] - sizes[a]);
  const ranks = sizes.map((_, cluster) => order.indexOf(cluster));
  const assignments = found.assignments.map((cluster) => ranks[cluster]);
  const centres = selectRows(found.centres, order);
  const confidence = new Float32Array(embedding.rows);
  eachShare(embedding, centres, (node, shares) => {
    confidence[node] = shares[assignments[node]];
  });
  return { assignments, centres, confidence };
}
