import type { Random } from '@driftgraph/core';
import type { Links } from './links.ts';

const STEPS = 24;
/** In the last steps each node takes a side outright, which tidies the cut. */
const SIDING_STEPS = 3;
/** Keeps the most negative eigenvalue from winning. */
const SHIFT = 0.3;

/**
 * Each node's side, 0 or 1, by the sign of the leading eigenvector of the modularity matrix.
 * Degrees are raised by half of their mean, or a few nodes on a thin branch would take the vector.
 */
export function bisect(links: Links, nodeCount: number, random: Random): Uint8Array {
  const { sources, targets, weights } = links;
  const degrees = new Float64Array(nodeCount);
  let volume = 0;
  for (let link = 0; link < sources.length; link++) {
    degrees[sources[link]] += weights[link];
    degrees[targets[link]] += weights[link];
    volume += 2 * weights[link];
  }
  const raise = volume / nodeCount / 2;
  const vector = degrees.map(() => random.next() - 0.5);
  const sums = new Float64Array(nodeCount);
  for (let step = 0; step < STEPS + SIDING_STEPS; step++) {
    let mean = 0;
    for (let node = 0; node < nodeCount; node++) mean += (degrees[node] * vector[node]) / volume;
    for (let link = 0; link < sources.length; link++) {
      sums[sources[link]] += weights[link] * vector[targets[link]];
      sums[targets[link]] += weights[link] * vector[sources[link]];
    }
    for (let node = 0; node < nodeCount; node++) {
      const pull = (sums[node] - degrees[node] * mean) / (degrees[node] + raise);
      vector[node] = pull + SHIFT * (vector[node] - mean);
      if (step >= STEPS - 1) vector[node] = Math.sign(vector[node]);
      sums[node] = 0;
    }
  }
  return Uint8Array.from(vector, (value) => (value > 0 ? 1 : 0));
}
