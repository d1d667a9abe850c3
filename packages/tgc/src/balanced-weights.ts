import {
  buildHistoryIndex,
  dampHubs,
  staticGraph,
  type TemporalGraph,
} from '@driftgraph/temporal-graph';

/** No sample outweighs the mean by more than this, or one step on it would overshoot. */
const MOST_TIMES_MEAN = 10;

/**
 * A weight for each event, under which busy pairs and busy nodes do not drown the rest. A pair's
 * events share the weight that the start gave the pair. Self-loops say nothing about communities,
 * and weigh 0.
 */
export function balancedWeights(graph: TemporalGraph): Float32Array {
  const pairs = dampHubs(staticGraph(graph));
  const { offsets, neighbours, events } = buildHistoryIndex(graph, true);
  const given = (event: number) => graph.weights?.[event] ?? 1;
  const weights = new Float32Array(graph.eventCount);
  // By the node at the other end: the pair's summed events, and then the weight of one.
  const shares = new Float64Array(graph.nodeCount);
  for (let node = 0; node < graph.nodeCount; node++) {
    const [first, end] = [offsets[node], offsets[node + 1]];
    for (let entry = first; entry < end; entry++) {
      if (neighbours[entry] > node) shares[neighbours[entry]] += given(events[entry]);
    }
    for (let pair = pairs.offsets[node]; pair < pairs.offsets[node + 1]; pair++) {
      const other = pairs.neighbours[pair];
      if (other < node) continue;
      shares[other] = pairs.weights[pair] / shares[other];
    }
    for (let entry = first; entry < end; entry++) {
      if (neighbours[entry] > node)
        weights[events[entry]] = given(events[entry]) * shares[neighbours[entry]];
    }
    for (let entry = first; entry < end; entry++) shares[neighbours[entry]] = 0;
  }
  const most =
    (MOST_TIMES_MEAN * weights.reduce((sum, weight) => sum + weight, 0)) / weights.length;
  return weights.map((weight) => Math.min(weight, most));
}
