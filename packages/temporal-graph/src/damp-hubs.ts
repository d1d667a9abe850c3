import type { StaticGraph } from './static-graph.ts';

/** Each node's factor in the damped weights of its pairs. */
export function hubScales({ degrees }: StaticGraph): Float64Array {
  const scales = new Float64Array(degrees.length);
  for (let node = 0; node < scales.length; node++) scales[node] = degrees[node] ** -0.25;
  return scales;
}

/**
 * Divides each pair's weight by the fourth root of the product of its nodes' degrees. Everyone meets
 * a hub, so meeting one says less about a node's community.
 */
export function dampHubs(pairs: StaticGraph): StaticGraph {
  const { nodeCount, offsets, neighbours } = pairs;
  const scales = hubScales(pairs);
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
