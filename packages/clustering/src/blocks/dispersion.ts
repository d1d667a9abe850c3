import { inSpans, type Work } from '@driftgraph/core/internal';
import type { StaticGraph } from '@driftgraph/temporal-graph';
import { inRows } from '@driftgraph/temporal-graph/internal';
import { sumOf } from './network.ts';

/** The ties of a clique do not vary at all, which would make any unevenness a proof. */
const LEAST_DISPERSION = 0.25;

function* measure(network: StaticGraph): Work<number> {
  const { offsets, neighbours, weights, degrees } = network;
  const ends = sumOf(degrees);
  if (ends === 0) return 1;
  let [squares, residuals, degreeSquares, fourths] = [0, 0, 0, 0];
  yield* inRows(network, (first, last) => {
    for (let node = first; node < last; node++) {
      let ownSquares = 0;
      let products = 0;
      for (let entry = offsets[node], end = offsets[node + 1]; entry < end; entry++) {
        ownSquares += weights[entry] * weights[entry];
        products += weights[entry] * degrees[neighbours[entry]];
      }
      const square = degrees[node] * degrees[node];
      squares += ownSquares;
      residuals += (products * degrees[node]) / ends;
      degreeSquares += square;
      fourths += square * square;
    }
  });
  const chanceSquares = (degreeSquares ** 2 - fourths) / ends ** 2;
  const variance = Math.min(squares - 2 * residuals + chanceSquares, squares);
  return Math.max(variance / ends, LEAST_DISPERSION);
}

const measured = new WeakMap<StaticGraph, number>();

/**
 * How many times more the weights vary than counts of independent events would. A tie that is seen
 * ten times is not ten witnesses, so every likelihood is divided by this.
 */
export function* dispersionOf(network: StaticGraph): Work<number> {
  const dispersion = measured.get(network) ?? (yield* measure(network));
  measured.set(network, dispersion);
  return dispersion;
}

/**
 * For each node, how much more than is usual a unit of its weight says. Heavy ties make the
 * dispersion, and a node whose ties are all light should not pay for them. No unit is more than one witness.
 */
export function* precisionsOf({
  network,
  dispersion,
}: {
  network: StaticGraph;
  dispersion: number;
}): Work<Float32Array> {
  const { nodeCount, offsets, weights, degrees } = network;
  const squares = new Float64Array(nodeCount);
  yield* inRows(network, (first, last) => {
    for (let node = first; node < last; node++) {
      let sum = 0;
      for (let entry = offsets[node], end = offsets[node + 1]; entry < end; entry++)
        sum += weights[entry] * weights[entry];
      squares[node] = sum;
    }
  });
  const usual = sumOf(squares) / sumOf(degrees);
  const precisions = new Float32Array(nodeCount);
  yield* inSpans(nodeCount, (first, end) => {
    for (let node = first; node < end; node++)
      precisions[node] = Math.min((usual * degrees[node]) / squares[node] || 1, dispersion);
  });
  return precisions;
}
