import { createMatrix, type Matrix, normaliseRows } from '@driftgraph/core';
import { buildHistoryIndex, type TemporalGraph } from '@driftgraph/temporal-graph';

/** A node's first event counts e to this power times less than its last. */
const RECENCY = 8;
/** What a node's latest company counts for, where its own row counts for 1. */
const PULL_PER_DRIFT = 20;
const MOST_PULL = 2;

/**
 * Where nodes drift, a trained row is the mean of everywhere that its node has been. This moves each
 * towards its latest partners. Lateness goes by rank among the node's own events, which no unit of
 * time and no stray date can distort. Rows have length 1, before and after.
 */
export function joinLatestCompany(
  embeddings: Matrix,
  graph: TemporalGraph,
  weights: Float32Array,
  drift: number,
): Matrix {
  if (drift === 0) return embeddings;
  const { rows, columns, data } = embeddings;
  const { offsets, neighbours, events } = buildHistoryIndex(graph, true);
  const { times } = graph;
  const pull = Math.min(PULL_PER_DRIFT * drift, MOST_PULL);
  const moved = createMatrix(rows, columns, data);
  const company = new Float64Array(columns);
  for (let node = 0; node < rows; node++) {
    const [first, end] = [offsets[node], offsets[node + 1]];
    let total = 0;
    company.fill(0);
    for (let from = first, to = first; from < end; from = to) {
      while (to < end && times[events[to]] === times[events[from]]) to++;
      const lateness = Math.exp((RECENCY * ((from + to) / 2 - end)) / (end - first));
      for (let entry = from; entry < to; entry++) {
        const weight = lateness * weights[events[entry]];
        const row = neighbours[entry] * columns;
        for (let i = 0; i < columns; i++) company[i] += weight * data[row + i];
        total += weight;
      }
    }
    if (total === 0) continue;
    for (let i = 0; i < columns; i++) moved.data[node * columns + i] += (pull * company[i]) / total;
  }
  return normaliseRows(moved);
}
