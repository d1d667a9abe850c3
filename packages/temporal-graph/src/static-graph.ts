import { checkChoice, sharedArray } from '@driftgraph/core';
import { atOnce, inSpans, type Work } from '@driftgraph/core/internal';
import { type Meetings, sortedEnds } from './event-ends.ts';

/** A pair's weight: `count` is its number of events, and `log` is log2(1 + that number). */
export type Weighting = 'log' | 'count';

/** Who met whom and how much, without times, directions or self-loops. It is symmetric. */
export interface StaticGraph {
  readonly nodeCount: number;
  /** Node `n` has entries `offsets[n]` to `offsets[n + 1]` − 1. */
  readonly offsets: Int32Array;
  /** Without repeats. `staticGraph` lists each node's in rising order. */
  readonly neighbours: Int32Array;
  readonly weights: Float32Array;
  /** The sum of each node's weights. */
  readonly degrees: Float64Array;
}

type Rows = Pick<StaticGraph, 'nodeCount' | 'offsets'>;

/** No fewer than the entries of a graph's pairs, which need not have been built. */
export const mostEntries = ({ nodeCount, eventCount }: Meetings): number =>
  Math.min(2 * eventCount, nodeCount ** 2);

/** What a visit to the average node costs, in items. */
export const costOfRow = ({ nodeCount, offsets }: Rows): number =>
  1 + offsets[nodeCount] / nodeCount;

/** Visits the nodes a span at a time. */
export const inRows = (rows: Rows, visit: (first: number, end: number) => void): Work =>
  inSpans(rows.nodeCount, visit, costOfRow(rows));

function* sumPairs(graph: Meetings, weighting: Weighting): Work<StaticGraph> {
  const { nodeCount } = graph;
  const { nodes, amounts } = yield* sortedEnds(graph);
  const endCount = nodes.length / 2;
  const repeats = (end: number) =>
    nodes[2 * end + 1] === nodes[2 * end - 1] && nodes[2 * end] === nodes[2 * end - 2];
  const offsets = sharedArray(Int32Array, nodeCount + 1);
  yield* inSpans(endCount, (first, last) => {
    for (let end = first; end < last; end++)
      if (end === 0 || !repeats(end)) offsets[nodes[2 * end] + 1]++;
  });
  for (let node = 0; node < nodeCount; node++) offsets[node + 1] += offsets[node];
  const neighbours = sharedArray(Int32Array, offsets[nodeCount]);
  const weights = sharedArray(Float32Array, offsets[nodeCount]);
  const degrees = sharedArray(Float64Array, nodeCount);
  const isLog = weighting === 'log';
  const done = { ends: 0, entries: 0 };
  yield* inSpans(endCount, (_, last) => {
    let { ends: end, entries: entry } = done;
    for (; end < last; entry++) {
      const first = end;
      let sum = 0;
      do sum += amounts ? amounts[end] : 1;
      while (++end < endCount && repeats(end));
      neighbours[entry] = nodes[2 * first + 1];
      weights[entry] = isLog && sum !== 1 ? Math.log1p(sum) / Math.LN2 : sum;
      degrees[nodes[2 * first]] += weights[entry];
    }
    [done.ends, done.entries] = [end, entry];
  });
  return { nodeCount, offsets, neighbours, weights, degrees };
}

/** Several stages of a run ask for the same pairs. They are as large as the graph, so they last only while one holds them. */
const built = new WeakMap<Meetings, WeakRef<StaticGraph>>();

/** `staticGraph` with the usual weights, and with pauses. */
export function* pairsOf(graph: Meetings): Work<StaticGraph> {
  const pairs = built.get(graph)?.deref() ?? (yield* sumPairs(graph, 'log'));
  built.set(graph, new WeakRef(pairs));
  return pairs;
}

/**
 * Sums the events of each pair. An event of typical weight counts as one, so the unit of the
 * weights does not matter. The result is shared, and must not be changed.
 */
export function staticGraph(graph: Meetings, weighting: Weighting = 'log'): StaticGraph {
  const isLog = checkChoice('weighting', weighting, ['log', 'count']) === 'log';
  return atOnce(isLog ? pairsOf(graph) : sumPairs(graph, weighting));
}
