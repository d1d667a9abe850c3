import type { StaticGraph } from '@driftgraph/temporal-graph';

/** How a grouping divides a graph's weight. Each pair counts from both of its ends. */
export interface Cut {
  /** For each cluster, the weight within it. */
  readonly inside: Float64Array;
  /** For each cluster, the sum of its degrees. */
  readonly volumes: Float64Array;
  readonly total: number;
  readonly modularity: number;
}

function cutOf(inside: Float64Array, volumes: Float64Array): Cut {
  const total = volumes.reduce((sum, volume) => sum + volume, 0);
  const excess = volumes.reduce((sum, volume, k) => sum + inside[k] - volume ** 2 / total, 0);
  return { inside, volumes, total, modularity: total > 0 ? excess / total : 0 };
}

export function measureCut(graph: StaticGraph, assignments: Int32Array, clusters: number): Cut {
  const { nodeCount, offsets, neighbours, weights, degrees } = graph;
  const inside = new Float64Array(clusters);
  const volumes = new Float64Array(clusters);
  for (let node = 0; node < nodeCount; node++) {
    const cluster = assignments[node];
    let kept = 0;
    for (let entry = offsets[node], end = offsets[node + 1]; entry < end; entry++) {
      kept += weights[entry] * +(assignments[neighbours[entry]] === cluster);
    }
    inside[cluster] += kept;
    volumes[cluster] += degrees[node];
  }
  return cutOf(inside, volumes);
}

/** The weight between clusters, as a share of what chance would put there: 1 − assortativity, from 0 to 1. */
export function leakOf({ modularity, volumes, total }: Cut): number {
  const ceiling = volumes.reduce((rest, volume) => rest - (volume / total) ** 2, 1);
  // Where one cluster has all of the weight, both are 0 but for rounding.
  return modularity > 0 && ceiling > modularity / 2 ? Math.max(1 - modularity / ceiling, 0) : 1;
}
