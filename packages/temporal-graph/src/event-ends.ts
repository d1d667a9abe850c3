// Both ends of each event, sorted. They are first dealt into buckets of neighbouring nodes, and each
// bucket is then sorted within the cache, so the time for an event does not grow with the graph.
import { inSpans, mapped, type Work } from '@driftgraph/core/internal';
import type { TemporalGraph } from './temporal-graph.ts';

export type Meetings = Pick<
  TemporalGraph,
  'sources' | 'targets' | 'weights' | 'nodeCount' | 'eventCount'
>;

export interface Ends {
  /** Two numbers for each end: its node, and the node at the other end. */
  readonly nodes: Int32Array;
  /** If there are weights: how many typical events each counts for. */
  readonly amounts?: Float32Array;
}

const ENDS_PER_BUCKET = 2 ** 14;
/** Few enough that every bucket's next place stays in the cache. */
const MOST_BUCKETS = 2048;
const MOST_DIGIT_BITS = 12;
/** Keeps sums within float32, and ratios of them too. */
const WEIGHT_RANGE = 1e9;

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

const bitsOf = (count: number) => 32 - Math.clz32(Math.max(count - 1, 0));

function* createEnds(count: number, isWeighted: boolean): Work<Ends> {
  const nodes = yield* mapped(new Int32Array(2 * count));
  return { nodes, amounts: isWeighted ? yield* mapped(new Float32Array(count)) : undefined };
}

const sliceOf = ({ nodes, amounts }: Ends, from: number, to: number): Ends => ({
  nodes: nodes.subarray(2 * from, 2 * to),
  amounts: amounts?.subarray(from, to),
});

/** Nodes that differ only in their last `shift` bits share a bucket. Returns where each ends. */
function* dealEnds(graph: Meetings, shift: number): Work<{ ends: Ends; limits: Int32Array }> {
  const { sources, targets, weights, nodeCount, eventCount } = graph;
  const next = new Int32Array((nodeCount >> shift) + 2);
  yield* inSpans(eventCount, (first, end) => {
    for (let event = first; event < end; event++) {
      if (sources[event] === targets[event] || weights?.[event] === 0) continue;
      next[(sources[event] >> shift) + 1]++;
      next[(targets[event] >> shift) + 1]++;
    }
  });
  for (let bucket = 1; bucket < next.length; bucket++) next[bucket] += next[bucket - 1];
  const ends = yield* createEnds(next[next.length - 1], weights !== undefined);
  const { nodes, amounts } = ends;
  const unit = weights ? yield* typicalWeight(weights) : 1;
  yield* inSpans(eventCount, (first, end) => {
    for (let event = first; event < end; event++) {
      const source = sources[event];
      const target = targets[event];
      if (source === target || weights?.[event] === 0) continue;
      const atSource = next[source >> shift]++;
      const atTarget = next[target >> shift]++;
      nodes[2 * atSource] = nodes[2 * atTarget + 1] = source;
      nodes[2 * atTarget] = nodes[2 * atSource + 1] = target;
      if (!amounts || !weights) continue;
      amounts[atSource] = Math.min(Math.max(weights[event] / unit, 1 / WEIGHT_RANGE), WEIGHT_RANGE);
      amounts[atTarget] = amounts[atSource];
    }
  });
  return { ends, limits: next };
}

/** Some bits of an end's own node, which is `side` 0, or of the other. */
interface Digit {
  readonly side: number;
  readonly shift: number;
  readonly bits: number;
}

function digitsOf(side: number, allBits: number): Digit[] {
  const length = Math.ceil(allBits / MOST_DIGIT_BITS);
  const bits = Math.ceil(allBits / length);
  return Array.from({ length }, (_, place) => ({ side, shift: place * bits, bits }));
}

/** One stable pass of a radix sort. `next` is scratch space. */
function* sortByDigit(from: Ends, to: Ends, { side, shift, bits }: Digit, next: Int32Array): Work {
  const { nodes, amounts } = from;
  const { nodes: sorted, amounts: sortedAmounts } = to;
  const mask = (1 << bits) - 1;
  next.fill(0, 0, mask + 2);
  yield* inSpans(nodes.length / 2, (first, last) => {
    for (let end = first; end < last; end++) next[((nodes[2 * end + side] >> shift) & mask) + 1]++;
  });
  for (let digit = 0; digit < mask; digit++) next[digit + 1] += next[digit];
  yield* inSpans(nodes.length / 2, (first, last) => {
    for (let end = first; end < last; end++) {
      const place = next[(nodes[2 * end + side] >> shift) & mask]++;
      sorted[2 * place] = nodes[2 * end];
      sorted[2 * place + 1] = nodes[2 * end + 1];
      if (amounts && sortedAmounts) sortedAmounts[place] = amounts[end];
    }
  });
}

/** By node, then by the other node, and then in the events' order. Self-loops and events without weight are left out. */
export function* sortedEnds(graph: Meetings): Work<Ends> {
  const nodeBits = bitsOf(graph.nodeCount);
  const buckets = Math.min(Math.ceil((2 * graph.eventCount) / ENDS_PER_BUCKET), MOST_BUCKETS);
  const shift = Math.max(nodeBits - bitsOf(buckets), 0);
  const { ends, limits } = yield* dealEnds(graph, shift);
  // There are at least two passes, so the last, which ends in the bucket, does not also begin there.
  const digits = [...digitsOf(1, Math.max(nodeBits, 1)), ...digitsOf(0, Math.max(shift, 1))];
  const counts = new Int32Array(2 ** Math.max(...digits.map(({ bits }) => bits)) + 1);
  const longest = limits.reduce((most, limit, i) => Math.max(most, limit - (limits[i - 1] ?? 0)));
  const spares: Ends[] = [];
  for (const _ of digits.slice(1, 3)) spares.push(yield* createEnds(longest, !!ends.amounts));
  for (let bucket = 0, start = 0; bucket < limits.length; start = limits[bucket++]) {
    if (limits[bucket] - start < 2) continue;
    const home = sliceOf(ends, start, limits[bucket]);
    let from = home;
    for (const [pass, digit] of digits.entries()) {
      const to =
        pass === digits.length - 1 ? home : sliceOf(spares[pass % 2], 0, limits[bucket] - start);
      yield* sortByDigit(from, to, digit, counts);
      from = to;
    }
  }
  return ends;
}
