import { checkChoice, sharedArray } from '@driftgraph/core';
import { atOnce, inSpans, mapped, type Work } from '@driftgraph/core/internal';
import type { TemporalGraph } from './temporal-graph.ts';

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
type Meetings = Pick<TemporalGraph, 'sources' | 'targets' | 'weights' | 'nodeCount' | 'eventCount'>;

/** Keeps sums within float32, and ratios of them too. */
const WEIGHT_RANGE = 1e9;

/** No fewer than the entries of a graph's pairs, which need not have been built. */
export const mostEntries = ({ nodeCount, eventCount }: Meetings): number =>
  Math.min(2 * eventCount, nodeCount ** 2);

/** What a visit to the average node costs, in items. */
export const costOfRow = ({ nodeCount, offsets }: Rows): number =>
  1 + offsets[nodeCount] / nodeCount;

/** Visits the nodes a span at a time. */
export const inRows = (rows: Rows, visit: (first: number, end: number) => void): Work =>
  inSpans(rows.nodeCount, visit, costOfRow(rows));

/** The geometric mean of the positive weights, which a few huge ones barely move. */
function* typicalWeight(weights: Float32Array): Work<number> {
  const sums = { logs: 0, count: 0 };
  yield* inSpans(weights.length, (first, end) => {
    for (let event = first; event < end; event++) {
      if (weights[event] === 0) continue;
      sums.logs += Math.log(weights[event]);
      sums.count++;
    }
  });
  return Math.exp(sums.logs / sums.count);
}

/** Each node's events in turn, as the node at the other end and, if there are weights, their number. */
interface Ends extends Rows {
  readonly others: Int32Array;
  readonly amounts?: Float32Array;
}

function* listEnds({ sources, targets, weights, nodeCount, eventCount }: Meetings): Work<Ends> {
  const offsets = new Int32Array(nodeCount + 1);
  yield* inSpans(eventCount, (first, end) => {
    for (let event = first; event < end; event++) {
      if (sources[event] === targets[event] || weights?.[event] === 0) continue;
      offsets[sources[event] + 1]++;
      offsets[targets[event] + 1]++;
    }
  });
  for (let node = 0; node < nodeCount; node++) offsets[node + 1] += offsets[node];
  const others = yield* mapped(new Int32Array(offsets[nodeCount]));
  const amounts = weights && (yield* mapped(new Float32Array(others.length)));
  const unit = weights ? yield* typicalWeight(weights) : 1;
  const next = offsets.slice();
  yield* inSpans(eventCount, (first, end) => {
    for (let event = first; event < end; event++) {
      if (sources[event] === targets[event] || weights?.[event] === 0) continue;
      const atSource = next[sources[event]]++;
      const atTarget = next[targets[event]]++;
      others[atSource] = targets[event];
      others[atTarget] = sources[event];
      if (!amounts) continue;
      amounts[atSource] = Math.min(Math.max(weights[event] / unit, 1 / WEIGHT_RANGE), WEIGHT_RANGE);
      amounts[atTarget] = amounts[atSource];
    }
  });
  return { nodeCount, offsets, others, amounts };
}

/** Listing each node under its neighbours, in order, sorts every list. */
function* sortEnds(ends: Ends): Work<Ends> {
  const { offsets, others, amounts } = ends;
  const sortedOthers = yield* mapped(new Int32Array(others.length));
  const sortedAmounts = amounts && (yield* mapped(new Float32Array(others.length)));
  const next = offsets.slice();
  yield* inRows(ends, (first, last) => {
    for (let node = first, end = offsets[first]; node < last; node++) {
      for (const stop = offsets[node + 1]; end < stop; end++) {
        const place = next[others[end]]++;
        sortedOthers[place] = node;
        if (amounts && sortedAmounts) sortedAmounts[place] = amounts[end];
      }
    }
  });
  return { ...ends, others: sortedOthers, amounts: sortedAmounts };
}

function* sumPairs(graph: Meetings, weighting: Weighting): Work<StaticGraph> {
  const { nodeCount } = graph;
  const ends = yield* sortEnds(yield* listEnds(graph));
  const { offsets: starts, others, amounts } = ends;
  const offsets = sharedArray(Int32Array, nodeCount + 1);
  yield* inRows(ends, (first, last) => {
    for (let node = first, pairs = offsets[first]; node < last; node++) {
      let previous = -1;
      for (let end = starts[node], stop = starts[node + 1]; end < stop; previous = others[end++]) {
        pairs += +(others[end] !== previous);
      }
      offsets[node + 1] = pairs;
    }
  });
  const neighbours = sharedArray(Int32Array, offsets[nodeCount]);
  const weights = sharedArray(Float32Array, offsets[nodeCount]);
  const degrees = sharedArray(Float64Array, nodeCount);
  const isLog = weighting === 'log';
  yield* inRows(ends, (first, last) => {
    for (let node = first, end = starts[first], entry = offsets[first]; node < last; node++) {
      let degree = 0;
      for (const stop = starts[node + 1]; end < stop; entry++) {
        const other = others[end];
        let sum = 0;
        for (; end < stop && others[end] === other; end++) sum += amounts ? amounts[end] : 1;
        neighbours[entry] = other;
        weights[entry] = isLog && sum !== 1 ? Math.log1p(sum) / Math.LN2 : sum;
        degree += weights[entry];
      }
      degrees[node] = degree;
    }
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
