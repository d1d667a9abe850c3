import type { StaticGraph } from './static-graph.ts';

/**
 * Divides each pair's weight by the fourth root of the product of its nodes' degrees. Everyone meets
 * a hub, so meeting one says less about a node's community.
 */
export function dampHubs(pairs: StaticGraph): StaticGraph {
  const { nodeCount, offsets, neighbours } = pairs;
  const scales = pairs.degrees.map((degree) => degree ** -0.25);
  const weights = pairs.weights.slice();
  const degrees = new Float64Array(nodeCount);
  for (let node = 0; node < nodeCount; node++) {
    for (let entry = offsets[node]; entry < offsets[node + 1]; entry++) {
      weights[entry] *= scales[node] * scales[neighbours[entry]];
      degrees[node] += weights[entry];
    }
  }
  return { nodeCount, offsets, neighbours, weights, degrees };
}
