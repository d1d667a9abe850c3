import type { ClusterChange } from './life-cycle.ts';

export interface WeighedChange extends ClusterChange {
  /** The probability that it happened. */
  readonly confidence: number;
}

interface Membership {
  /** −1 for an absent node. */
  readonly assignments: Int32Array;
  readonly confidence: Float32Array;
}

function meanConfidences({
  assignments,
  confidence,
}: Membership): (clusters: readonly number[]) => number {
  const [sums, sizes] = [new Map<number, number>(), new Map<number, number>()];
  for (const [node, cluster] of assignments.entries()) {
    sums.set(cluster, (sums.get(cluster) ?? 0) + confidence[node]);
    sizes.set(cluster, (sizes.get(cluster) ?? 0) + 1);
  }
  return (clusters) =>
    Math.min(1, ...clusters.map((id) => (sums.get(id) ?? 1) / (sizes.get(id) ?? 1)));
}

/**
 * A move happened if the node was where it was put both before and after. A change of whole
 * communities is as sure as the mean member of the least sure one, before and after.
 */
export function withConfidence(
  changes: ClusterChange[],
  before: Membership,
  after: Membership,
): WeighedChange[] {
  if (changes.length === 0) return [];
  const [earlier, later] = [before, after].map(meanConfidences);
  return changes.map((change) => {
    const { node, from, to } = change;
    const confidence =
      node === undefined
        ? earlier(from) * later(to)
        : before.confidence[node] * after.confidence[node];
    return { ...change, confidence };
  });
}
