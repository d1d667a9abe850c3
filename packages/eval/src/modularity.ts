import { counted, InputError } from '@driftgraph/core';
import { atOnce, inSpans, type Work } from '@driftgraph/core/internal';
import { type Labels, partitionOf } from './contingency.ts';

/** Edges between numbered nodes. A `TemporalGraph` is one. */
export interface EdgeList {
  readonly sources: ArrayLike<number>;
  readonly targets: ArrayLike<number>;
  readonly weights?: ArrayLike<number>;
}

/** `modularity`, with pauses. */
export function* measureModularity(
  { sources, targets, weights }: EdgeList,
  labels: Labels,
  { resolution = 1 }: { resolution?: number } = {},
): Work<number> {
  const { groups, sizes } = partitionOf(labels);
  const degrees = new Float64Array(sizes.length);
  let [inside, total] = [0, 0];
  yield* inSpans(sources.length, (first, end) => {
    let [kept, sum] = [0, 0];
    for (let edge = first; edge < end; edge++) {
      const from = groups[sources[edge]];
      const to = groups[targets[edge]];
      if (from === undefined || to === undefined) {
        throw new InputError(
          `Edge ${edge + 1} has a node beyond the ${counted(labels.length, 'label')}.`,
        );
      }
      const weight = weights ? weights[edge] : 1;
      degrees[from] += weight;
      degrees[to] += weight;
      sum += weight;
      if (from === to) kept += weight;
    }
    inside += kept;
    total += sum;
  });
  if (total === 0) return 0;
  const byChance = degrees.reduce((sum, degree) => sum + (degree / (2 * total)) ** 2, 0);
  return inside / total - resolution * byChance;
}

/**
 * Newman's modularity of the nodes' `labels`. Edges count as undirected, repeats add up, and a
 * loop adds twice its weight to the degree. It is 0 for a graph without weight.
 *
 * @example modularity({ sources: [0, 2], targets: [1, 3] }, [0, 0, 1, 1]) // 0.5
 */
export function modularity(
  edges: EdgeList,
  labels: Labels,
  options?: { resolution?: number },
): number {
  return atOnce(measureModularity(edges, labels, options));
}
