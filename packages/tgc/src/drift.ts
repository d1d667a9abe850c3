import { type Matrix, normaliseRows, rowOf } from '@driftgraph/core';
import { inSlabs, type Work } from '@driftgraph/core/internal';
import { Arena, clear, fastExp, sumRows } from '@driftgraph/kernels/internal';
import type { HistoryIndex, TemporalGraph } from '@driftgraph/temporal-graph';
import { indexHistory } from '@driftgraph/temporal-graph/internal';

import { balancedWeights } from './balanced-weights.ts';

/** A difference within this many standard errors is taken for noise. */
const STANDARD_ERRORS = 3;
/** Enough to measure one mean. */
const MOST_NODES_MEASURED = 30_000;
/** From a node's first event to its last, the weight grows by e to this power. */
const RECENCY = 8;
/** What a node's latest partners count for, where its own row counts for 1. */
const PULL_PER_DRIFT = 20;
const MOST_PULL = 2;

function cosine(embedding: Matrix, a: number, b: number): number {
  const [left, right] = [rowOf(embedding, a), rowOf(embedding, b)];
  let sum = 0;
  for (let i = 0; i < left.length; i++) sum += left[i] * right[i];
  return sum;
}

/**
 * How much nodes change their partners' kind, from 0 to 1. A node's latest partner lies nearer to the
 * one before than to its first only if nodes drift; this is the excess, as a share. The three
 * partners differ and were met at different times, so bursts do not count.
 */
function measureDrift(
  embedding: Matrix,
  graph: TemporalGraph,
  { offsets, neighbours, events }: HistoryIndex,
): number {
  const timeOf = (entry: number) => graph.times[events[entry]];
  const stride = Math.ceil(graph.nodeCount / MOST_NODES_MEASURED);
  let [near, excess, squares] = [0, 0, 0];
  for (let node = 0; node < graph.nodeCount; node += stride) {
    const last = offsets[node + 1] - 1;
    // Equal times are in the order of ids, so all three are taken from the same end of theirs.
    let first = offsets[node];
    while (first < last && timeOf(first + 1) === timeOf(first)) first++;
    if (neighbours[first] === neighbours[last]) continue;
    const repeats = (entry: number) =>
      timeOf(entry) === timeOf(last) ||
      neighbours[entry] === neighbours[last] ||
      neighbours[entry] === neighbours[first];
    let previous = last - 1;
    while (previous > first && repeats(previous)) previous--;
    if (previous <= first) continue;
    const likePrevious = cosine(embedding, neighbours[last], neighbours[previous]);
    const difference = likePrevious - cosine(embedding, neighbours[last], neighbours[first]);
    near += Math.abs(likePrevious);
    excess += difference;
    squares += difference ** 2;
  }
  return Math.max(excess - STANDARD_ERRORS * Math.sqrt(squares), 0) / near || 0;
}

/**
 * Where nodes drift, a row is the mean of everywhere that its node has been. This moves each row of
 * length 1 towards its latest partners, in place. Lateness goes by rank among the node's own events,
 * which no unit of time and no stray date can distort.
 */
export function* followDrift(embedding: Matrix, graph: TemporalGraph, given?: Float32Array): Work {
  const history = yield* indexHistory(graph, true);
  const drift = measureDrift(embedding, graph, history);
  if (drift === 0) return;
  const weights = given ?? (yield* balancedWeights(graph));
  const { columns, data } = embedding;
  const { offsets, neighbours, events } = history;
  const { times } = graph;
  const pull = Math.min(PULL_PER_DRIFT * drift, MOST_PULL);
  const mostEvents = offsets.reduce((most, end, node) =>
    Math.max(most, end - (offsets[node - 1] ?? 0)),
  );
  using arena = new Arena();
  const before = arena.float32(data.length);
  yield* inSlabs(embedding, (slab, first) => before.set(slab.data, first * columns));
  const [partners, shares] = [arena.int32(mostEvents), arena.float32(mostEvents)];
  const [bounds, mean] = [arena.int32(2), arena.float32(columns)];
  const pullRow = (node: number) => {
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
    if (total === 0) return;
    bounds[1] = count;
    clear(mean);
    sumRows(mean, bounds, 0, 1, shares, before, partners, columns);
    for (let i = 0; i < columns; i++) data[node * columns + i] += (pull / total) * mean[i];
  };
  yield* inSlabs(embedding, (slab, first) => {
    for (let row = 0; row < slab.rows; row++) pullRow(first + row);
    normaliseRows(slab);
  });
}
