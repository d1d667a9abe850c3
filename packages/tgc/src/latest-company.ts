import { type Matrix, normaliseRows } from '@driftgraph/core';
import { Arena, clear, fastExp, sumRows } from '@driftgraph/kernels';
import { buildHistoryIndex, type TemporalGraph } from '@driftgraph/temporal-graph';
import { measureDrift } from './drift.ts';

/** From a node's first event to its last, the weight grows by e to this power. */
const RECENCY = 8;
/** What a node's latest company counts for, where its own row counts for 1. */
const PULL_PER_DRIFT = 20;
const MOST_PULL = 2;

/**
 * Where nodes drift, a trained row is the mean of everywhere that its node has been. This moves each
 * towards its latest partners, in place, and keeps it at length 1. Lateness goes by rank among the
 * node's own events, which no unit of time and no stray date can distort.
 * `assignments` are the clusters so far.
 */
export function joinLatestCompany(
  embeddings: Matrix,
  graph: TemporalGraph,
  weights: Float32Array,
  assignments: Int32Array,
): void {
  const history = buildHistoryIndex(graph, true);
  const drift = measureDrift(graph, history, assignments);
  if (drift === 0) return;
  const { rows, columns, data } = embeddings;
  const { offsets, neighbours, events } = history;
  const { times } = graph;
  const pull = Math.min(PULL_PER_DRIFT * drift, MOST_PULL);
  const mostEvents = offsets.reduce((most, end, node) =>
    Math.max(most, end - (offsets[node - 1] ?? 0)),
  );
  using arena = new Arena();
  const before = arena.float32(data);
  const [partners, shares] = [arena.int32(mostEvents), arena.float32(mostEvents)];
  const [bounds, company] = [arena.int32(2), arena.float32(columns)];
  for (let node = 0; node < rows; node++) {
    const [first, end] = [offsets[node], offsets[node + 1]];
    let [count, total] = [0, 0];
    for (let from = first, to = first; from < end; from = to) {
      while (to < end && times[events[to]] === times[events[from]]) to++;
      // The earlier half would count for 2% in all.
      if (2 * to <= first + end) continue;
      const lateness = fastExp((RECENCY * ((from + to) / 2 - end)) / (end - first));
      for (let entry = from; entry < to; entry++) {
        partners[count] = neighbours[entry];
        shares[count] = lateness * weights[events[entry]];
        total += shares[count++];
      }
    }
    if (total === 0) continue;
    bounds[1] = count;
    clear(company);
    sumRows(company, bounds, 0, 1, shares, before, partners, columns);
    for (let i = 0; i < columns; i++) data[node * columns + i] += (pull / total) * company[i];
  }
  normaliseRows(embeddings);
}
