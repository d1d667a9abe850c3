import { sharedArray } from '@driftgraph/core';
import { inSpans, type Work } from '@driftgraph/core/internal';
import type { TemporalGraph } from '@driftgraph/temporal-graph';
import { hubScales, indexHistory, pairsOf } from '@driftgraph/temporal-graph/internal';

/** No sample outweighs the mean by more than this, or one step on it would overshoot. */
const MOST_TIMES_MEAN = 10;

/**
 * A weight for each event, under which busy pairs and busy nodes do not drown the rest. A pair's
 * events share the weight that the start gave the pair. Self-loops say nothing about communities,
 * and weigh 0.
 */
export function* balancedWeights(graph: TemporalGraph): Work<Float32Array> {
  const pairs = yield* pairsOf(graph);
  const { offsets, neighbours, events } = yield* indexHistory(graph, true);
  const scales = hubScales(pairs);
  const given = (event: number) => graph.weights?.[event] ?? 1;
  const weights = sharedArray(Float32Array, graph.eventCount);
  // By the node at the other end: the pair's summed events, and then the weight of one.
  const shares = new Float64Array(graph.nodeCount);

  /** Weighs a node's events with later nodes, and returns their sum. */
  function weighEvents(node: number): number {
    const [first, end] = [offsets[node], offsets[node + 1]];
    for (let entry = first; entry < end; entry++) {
      if (neighbours[entry] > node) shares[neighbours[entry]] += given(events[entry]);
    }
    let sum = 0;
    for (let pair = pairs.offsets[node]; pair < pairs.offsets[node + 1]; pair++) {
      const other = pairs.neighbours[pair];
      if (other < node) continue;
      const damped = Math.fround(pairs.weights[pair] * (scales[node] * scales[other]));
      shares[other] = damped / shares[other];
      sum += damped;
    }
    for (let entry = first; entry < end; entry++) {
      if (neighbours[entry] > node)
        weights[events[entry]] = given(events[entry]) * shares[neighbours[entry]];
    }
    for (let entry = first; entry < end; entry++) shares[neighbours[entry]] = 0;
    return sum;
  }

  let [node, total] = [0, 0];
  yield* inSpans(events.length, (_, end) => {
    while (offsets[node] < end) total += weighEvents(node++);
  });
  const most = (MOST_TIMES_MEAN * total) / weights.length;
  yield* inSpans(weights.length, (from, to) => {
    for (let event = from; event < to; event++) weights[event] = Math.min(weights[event], most);
  });
  return weights;
}
