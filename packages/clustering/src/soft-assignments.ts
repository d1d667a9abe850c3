import { createMatrix, type Matrix } from '@driftgraph/core';
import { Arena } from '@driftgraph/kernels';
import { staticGraph, type TemporalGraph } from '@driftgraph/temporal-graph';
import { Discriminant } from './discriminant.ts';
import { loadPoints, moveCentres } from './point-set.ts';

/** Beside a node's own ties, the clusters' sizes count for this many. */
const PRIOR_TIES = 0.3;

/**
 * Calls `visit` with each node's shares, which sum to 1. They are a softmax with heavy tails,
 * (1 + x/2)⁻² for e⁻ˣ, as a normal model would call nearly every node certain. A node of few ties lies
 * wherever those few put it, so its shares lean towards the clusters' sizes.
 */
export function visitShares(
  model: Discriminant,
  centres: Matrix,
  degrees: Float64Array,
  visit: (node: number, shares: Float64Array) => void,
): void {
  const priorOf = (cluster: number) => (model.sizes[cluster] + 1) / (degrees.length + centres.rows);
  model.score(centres, (node, scores, best) => {
    const highest = scores[best];
    let sum = 0;
    for (let k = 0; k < scores.length; k++) {
      const root = 1 + (highest - scores[k]) / 2;
      scores[k] = 1 / (root * root);
      sum += scores[k];
    }
    const doubt = PRIOR_TIES / (PRIOR_TIES + degrees[node]);
    for (let k = 0; k < scores.length; k++) {
      scores[k] = ((1 - doubt) * scores[k]) / sum + doubt * priorOf(k);
    }
    visit(node, scores);
  });
}

/** Each node's share in each of a grouping's clusters, nodes × clusters. A row sums to 1. */
export function softAssignments(
  embedding: Matrix,
  graph: TemporalGraph,
  { centres }: { centres: Matrix },
): Matrix {
  const table = createMatrix(embedding.rows, centres.rows);
  using arena = new Arena();
  const points = loadPoints(arena, embedding);
  const model = new Discriminant(arena, points, centres.rows, 1);
  visitShares(model, moveCentres(centres, points, -1), staticGraph(graph).degrees, (node, shares) =>
    table.data.set(shares, node * centres.rows),
  );
  return table;
}
