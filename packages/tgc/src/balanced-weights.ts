import { buildHistoryIndex, staticGraph, type TemporalGraph } from '@driftgraph/temporal-graph';
import { measureDrift } from './drift.ts';

/** No sample outweighs the mean by more than this, or one step on it would overshoot. */
const MOST_TIMES_MEAN = 10;
/** The last event weighs up to e to this power times the first. */
const MOST_RECENCY = 4;
const RECENCY_PER_DRIFT = 50;

/**
 * Where nodes drift, training leans to where they ended up; elsewhere that would only waste events.
 * Lateness goes by rank, which no unit of time and no stray date can distort.
 */
function favourLateEvents(
  weights: Float32Array,
  graph: TemporalGraph,
  assignments: Int32Array,
): void {
  const { times, eventCount } = graph;
  const recency = Math.min(RECENCY_PER_DRIFT * measureDrift(graph, assignments), MOST_RECENCY);
  for (let first = 0, end = 0; first < eventCount; first = end) {
    while (times[end] === times[first]) end++;
    const factor = Math.exp((recency * (first + end)) / (2 * eventCount));
    for (let event = first; event < end; event++) weights[event] *= factor;
  }
}

/**
 * A weight for each event, under which busy pairs and busy nodes do not drown the rest. A pair's
 * events share log2(1 + their number), over the fourth root of the product of its nodes' degrees.
 * `assignments` are the clusters so far. Self-loops say nothing about communities, and weigh 0.
 */
export function balancedWeights(graph: TemporalGraph, assignments: Int32Array): Float32Array {
  const pairs = staticGraph(graph, 'log');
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
      const damping = Math.sqrt(Math.sqrt(pairs.degrees[node] * pairs.degrees[other]));
      shares[other] = pairs.weights[pair] / damping / shares[other];
    }
    for (let entry = first; entry < end; entry++) {
      if (neighbours[entry] > node)
        weights[events[entry]] = given(events[entry]) * shares[neighbours[entry]];
    }
    for (let entry = first; entry < end; entry++) shares[neighbours[entry]] = 0;
  }
  favourLateEvents(weights, graph, assignments);
  const most =
    (MOST_TIMES_MEAN * weights.reduce((sum, weight) => sum + weight, 0)) / weights.length;
  return weights.map((weight) => Math.min(weight, most));
}
