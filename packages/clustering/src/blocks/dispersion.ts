import type { StaticGraph } from '@driftgraph/temporal-graph';
import { sumOf } from './network.ts';

/** The ties of a clique do not vary at all, which would make any unevenness a proof. */
const LEAST_DISPERSION = 0.25;

function measure({ nodeCount, offsets, neighbours, weights, degrees }: StaticGraph): number {
  const ends = sumOf(degrees);
  if (ends === 0) return 1;
  let [squares, residuals, degreeSquares, fourths] = [0, 0, 0, 0];
  for (let node = 0; node < nodeCount; node++) {
    const share = degrees[node] / ends;
    for (let entry = offsets[node], end = offsets[node + 1]; entry < end; entry++) {
      squares += weights[entry] * weights[entry];
      residuals += weights[entry] * share * degrees[neighbours[entry]];
    }
    const square = degrees[node] * degrees[node];
    degreeSquares += square;
    fourths += square * square;
  }
  const chanceSquares = (degreeSquares ** 2 - fourths) / ends ** 2;
  const variance = Math.min(squares - 2 * residuals + chanceSquares, squares);
  return Math.max(variance / ends, LEAST_DISPERSION);
}

const measured = new WeakMap<StaticGraph, number>();

/**
 * How many times more the weights vary than counts of independent events would. A tie that is seen
 * ten times is not ten witnesses, so every likelihood is divided by this.
 */
export function dispersionOf(network: StaticGraph): number {
  const dispersion = measured.get(network) ?? measure(network);
  measured.set(network, dispersion);
  return dispersion;
}

/**
 * For each node, how much more than is usual a unit of its weight says. Heavy ties make the
 * dispersion, and a node whose ties are all light should not pay for them. No unit is more than one witness.
 */
export function precisionsOf(
  { nodeCount, offsets, weights, degrees }: StaticGraph,
  dispersion: number,
): Float32Array {
  const squares = new Float64Array(nodeCount);
  for (let node = 0; node < nodeCount; node++) {
    for (let entry = offsets[node]; entry < offsets[node + 1]; entry++)
      squares[node] += weights[entry] * weights[entry];
  }
  const usual = sumOf(squares) / sumOf(degrees);
  return new Float32Array(nodeCount).map((_, node) =>
    Math.min((usual * degrees[node]) / squares[node] || 1, dispersion),
  );
}
