import { atOnce, type Work } from '@driftgraph/core/internal';
import { inRows, type StaticGraph } from './static-graph.ts';

/** Each node's factor in the damped weights of its pairs. */
export function hubScales({ degrees }: StaticGraph): Float64Array {
  const scales = new Float64Array(degrees.length);
  for (let node = 0; node < scales.length; node++) scales[node] = degrees[node] ** -0.25;
  return scales;
}

/** `dampHubs`, with pauses. */
export function* damped(pairs: StaticGraph): Work<StaticGraph> {
  const { nodeCount, offsets, neighbours } = pairs;
  const scales = hubScales(pairs);
  const weights = new Float32Array(pairs.weights.length);
  const degrees = new Float64Array(nodeCount);
  yield* inRows(pairs, (first, end) => {
    for (let node = first; node < end; node++) {
      for (let entry = offsets[node]; entry < offsets[node + 1]; entry++) {
        weights[entry] = pairs.weights[entry] * (scales[node] * scales[neighbours[entry]]);
        degrees[node] += weights[entry];
      }
    }
  });
  return { nodeCount, offsets, neighbours, weights, degrees };
}

/**
 * Divides each pair's weight by the fourth root of the product of its nodes' degrees. Everyone meets
 * a hub, so meeting one says less about a node's community.
 */
export const dampHubs = (pairs: StaticGraph): StaticGraph => atOnce(damped(pairs));
