import type { Matrix, RunOptions } from '@driftgraph/core';
import { type StaticGraph, staticGraph, type TemporalGraph } from '@driftgraph/temporal-graph';
import { kmeans } from './kmeans.ts';

export interface ClusterCountOptions extends RunOptions {
  /** The largest number to try. Default 64. */
  most?: number;
}

export interface Candidate {
  readonly clusters: number;
  /** The evidence for this number: the highest wins. */
  readonly score: number;
  readonly modularity: number;
}

export interface ClusterCountChoice {
  readonly clusters: number;
  /** The numbers that were tried, rising. */
  readonly candidates: Candidate[];
  /** False where the best clusters are no better than those of a random graph. */
  readonly hasStructure: boolean;
}

function modularityOf(graph: StaticGraph, assignments: Int32Array, clusters: number): number {
  const volumes = new Float64Array(clusters);
  let [inside, total] = [0, 0];
  for (let node = 0; node < graph.nodeCount; node++) {
    volumes[assignments[node]] += graph.degrees[node];
    total += graph.degrees[node];
    for (let entry = graph.offsets[node]; entry < graph.offsets[node + 1]; entry++) {
      if (assignments[graph.neighbours[entry]] === assignments[node])
        inside += graph.weights[entry];
    }
  }
  return total && volumes.reduce((rest, volume) => rest - (volume / total) ** 2, inside / total);
}

/** Chooses the number of clusters without labels. */
export async function chooseClusterCount(
  embedding: Matrix,
  graph: TemporalGraph,
  options: ClusterCountOptions = {},
): Promise<ClusterCountChoice> {
  const pairs = staticGraph(graph);
  const most = Math.min(options.most ?? 64, embedding.rows);
  const candidates: Candidate[] = [];
  for (let clusters = 1; clusters <= most; clusters += 1 + Math.floor(clusters / 12) * 4) {
    const { assignments } = await kmeans(embedding, { ...options, clusters, restarts: 2 });
    const modularity = modularityOf(pairs, assignments, clusters);
    candidates.push({ clusters, score: modularity, modularity });
  }
  const best = candidates.reduce((a, b) => (b.score > a.score ? b : a));
  return { clusters: best.clusters, candidates, hasStructure: best.modularity > 0.25 };
}
