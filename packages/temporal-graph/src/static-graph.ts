import { checkChoice, sharedArray } from '@driftgraph/core';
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

type Meetings = Pick<TemporalGraph, 'sources' | 'targets' | 'weights' | 'nodeCount' | 'eventCount'>;

/** Keeps sums within float32, and ratios of them too. */
const WEIGHT_RANGE = 1e9;

/** The geometric mean of the positive weights, which a few huge ones barely move. */
function typicalWeight(weights: Float32Array): number {
  let [logs, count] = [0, 0];
  for (const weight of weights) {
    if (weight === 0) continue;
    logs += Math.log(weight);
    count++;
  }
  return Math.exp(logs / count);
}

/** Each node's events in turn, as the node at the other end and, if there are weights, their number. */
function listEnds({ sources, targets, weights, nodeCount, eventCount }: Meetings) {
  const counts = (event: number) => sources[event] !== targets[event] && weights?.[event] !== 0;
  const starts = new Int32Array(nodeCount + 1);
  for (let event = 0; event < eventCount; event++) {
    if (!counts(event)) continue;
    starts[sources[event] + 1]++;
    starts[targets[event] + 1]++;
  }
  for (let node = 0; node < nodeCount; node++) starts[node + 1] += starts[node];
  const others = new Int32Array(starts[nodeCount]);
  const amounts = weights && new Float32Array(others.length);
  const unit = weights ? typicalWeight(weights) : 1;
  const next = starts.slice();
  for (let event = 0; event < eventCount; event++) {
    if (!counts(event)) continue;
    const atSource = next[sources[event]]++;
    const atTarget = next[targets[event]]++;
    others[atSource] = targets[event];
    others[atTarget] = sources[event];
    if (!amounts) continue;
    amounts[atSource] = Math.min(Math.max(weights[event] / unit, 1 / WEIGHT_RANGE), WEIGHT_RANGE);
    amounts[atTarget] = amounts[atSource];
  }
  return { starts, others, amounts };
}

/** Listing each node under its neighbours, in order, sorts every list. */
function sortEnds({ starts, others, amounts }: ReturnType<typeof listEnds>) {
  const sorted = {
    others: new Int32Array(others.length),
    amounts: amounts && new Float32Array(others.length),
  };
  const next = starts.slice();
  for (let node = 0, end = 0; node < starts.length - 1; node++) {
    for (const stop = starts[node + 1]; end < stop; end++) {
      const place = next[others[end]]++;
      sorted.others[place] = node;
      if (amounts && sorted.amounts) sorted.amounts[place] = amounts[end];
    }
  }
  return { starts, ...sorted };
}

function sumPairs(graph: Meetings, weighting: Weighting): StaticGraph {
  const { nodeCount } = graph;
  const { starts, others, amounts } = sortEnds(listEnds(graph));
  const offsets = sharedArray(Int32Array, nodeCount + 1);
  for (let node = 0, pairs = 0; node < nodeCount; node++) {
    for (
      let end = starts[node], stop = starts[node + 1], last = -1;
      end < stop;
      last = others[end++]
    ) {
      pairs += +(others[end] !== last);
    }
    offsets[node + 1] = pairs;
  }
  const neighbours = sharedArray(Int32Array, offsets[nodeCount]);
  const weights = sharedArray(Float32Array, offsets[nodeCount]);
  const degrees = sharedArray(Float64Array, nodeCount);
  const isLog = weighting === 'log';
  for (let node = 0, end = 0, entry = 0; node < nodeCount; node++) {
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
  return { nodeCount, offsets, neighbours, weights, degrees };
}

/** Every stage of a run asks for the same pairs. */
const built = new WeakMap<Meetings, StaticGraph>();

/**
 * Sums the events of each pair. An event of typical weight counts as one, so the unit of the
 * weights does not matter. The result is shared, and must not be changed.
 */
export function staticGraph(graph: Meetings, weighting: Weighting = 'log'): StaticGraph {
  if (checkChoice('weighting', weighting, ['log', 'count']) === 'count')
    return sumPairs(graph, weighting);
  const pairs = built.get(graph) ?? sumPairs(graph, weighting);
  built.set(graph, pairs);
  return pairs;
}

/** Each node's connected component, numbered from 0 in the order of their first nodes. */
export function connectedComponents({ nodeCount, offsets, neighbours }: StaticGraph): Int32Array {
  const components = new Int32Array(nodeCount).fill(-1);
  const queue = new Int32Array(nodeCount);
  for (let first = 0, count = 0; first < nodeCount; first++) {
    if (components[first] >= 0) continue;
    components[first] = count;
    queue[0] = first;
    for (let head = 0, tail = 1; head < tail; head++) {
      for (let entry = offsets[queue[head]]; entry < offsets[queue[head] + 1]; entry++) {
        if (components[neighbours[entry]] >= 0) continue;
        components[neighbours[entry]] = count;
        queue[tail++] = neighbours[entry];
      }
    }
    count++;
  }
  return components;
}
