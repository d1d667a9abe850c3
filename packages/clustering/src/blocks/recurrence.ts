import type { Random } from '@driftgraph/core';
import { adjustedRandIndex, contingencyOf } from '@driftgraph/eval/internal';
import { staticGraph, type TemporalGraph } from '@driftgraph/temporal-graph';
import { dispersionOf } from './dispersion.ts';
import { louvain } from './louvain.ts';
import { lookUp, type Partition, range } from './partition.ts';
import { improve } from './search.ts';
import type { Work } from './work.ts';

/**
 * The least adjusted Rand index of blocks that recur. Groups whose members keep meeting score about
 * 0.9, and the pieces into which a citation or co-author graph happens to be cut about 0.5.
 */
const LEAST_AGREEMENT = 0.65;

/** Whether a random half of the events gives the same blocks. */
export function* recursInHalf(
  graph: TemporalGraph,
  blocks: Partition,
  random: Random,
): Work<boolean> {
  const { nodeCount, eventCount } = graph;
  const weights = new Float32Array(graph.eventCount).map(
    (_, event) => random.below(2) * (graph.weights?.[event] ?? 1),
  );
  const half = staticGraph({ ...graph, weights, nodeCount, eventCount });
  const { labels } = yield* improve(
    half,
    yield* louvain(half, 1, random),
    dispersionOf(half),
    random,
  );
  const seen = range(graph.nodeCount).filter((node) => half.degrees[node] > 0);
  const ari = adjustedRandIndex(contingencyOf(lookUp(blocks.labels, seen), lookUp(labels, seen)));
  return ari >= LEAST_AGREEMENT;
}
