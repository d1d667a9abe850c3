import type { Random } from '@driftgraph/core';
import { inSpans, type Work } from '@driftgraph/core/internal';
import { adjustedRandIndex, contingencyOf } from '@driftgraph/eval/internal';
import type { TemporalGraph } from '@driftgraph/temporal-graph';
import { pairsOf } from '@driftgraph/temporal-graph/internal';
import { lookUp, nodesWhere, type Partition } from './partition.ts';
import { bestRound, improve } from './search.ts';

/**
 * The least adjusted Rand index of blocks that recur. Groups whose members keep meeting score about
 * 0.9, and the pieces into which a citation or co-author graph happens to be cut about 0.5.
 */
const LEAST_AGREEMENT = 0.65;

/** The pairs of a random half of the events, with each node at its place. */
function* halfOf(graph: TemporalGraph, places: Int32Array, random: Random) {
  const [sources, targets] = [0, 1].map(() => new Int32Array(graph.eventCount));
  const weights = graph.weights && new Float32Array(graph.eventCount);
  let eventCount = 0;
  yield* inSpans(graph.eventCount, (first, end) => {
    for (let event = first; event < end; event++) {
      if (random.next() < 0.5) continue;
      sources[eventCount] = places[graph.sources[event]];
      targets[eventCount] = places[graph.targets[event]];
      if (weights && graph.weights) weights[eventCount] = graph.weights[event];
      eventCount++;
    }
  });
  return yield* pairsOf({ sources, targets, weights, nodeCount: places.length, eventCount });
}

/** Whether a random half of the events gives the same blocks. `places` has each node's in `blocks`. */
export function* recursInHalf(
  graph: TemporalGraph,
  places: Int32Array,
  blocks: Partition,
  { random, threads }: { random: Random; threads?: number },
): Work<boolean> {
  const half = yield* halfOf(graph, places, random);
  const { labels } = yield* improve(yield* bestRound(half, random, { threads }), random, threads);
  const seen = nodesWhere(graph.nodeCount, (node) => half.degrees[node] > 0);
  const ari = adjustedRandIndex(contingencyOf(lookUp(blocks.labels, seen), lookUp(labels, seen)));
  return ari >= LEAST_AGREEMENT;
}
