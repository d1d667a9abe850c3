import { clusterSizes, countFlows } from '@driftgraph/clustering';
import type { Labels } from './slices.ts';

/** As a share of all slices. */
const REACH = 0.15;

/** Keeps each community that ends by joining another apart from it for some more slices. */
function prolong(labels: Labels, mostClusters: number): void {
  const sizes = labels.map(clusterSizes);
  const reach = Math.ceil(REACH * labels.length);
  // Backwards, so that a community that was just prolonged is not prolonged again.
  for (let end = labels.length - 1; end > 0; end--) {
    const before = labels[end - 1];
    for (const { from, to, nodes, fromTotal } of countFlows(before, labels[end])) {
      if (sizes[end][from] > 0 || 2 * nodes <= fromTotal || 4 * nodes < sizes[end - 1][from])
        continue;
      for (let slice = end; slice < Math.min(labels.length, end + reach); slice++) {
        if (sizes[slice][from] > 0 || sizes[slice].filter(Boolean).length >= mostClusters) break;
        const partition = labels[slice];
        for (let node = 0; node < partition.length; node++) {
          if (before[node] === from && partition[node] === to) partition[node] = from;
        }
        sizes[slice][from] = nodes;
      }
    }
  }
}

/**
 * Puts off every merge and brings forward every split, so that merging can then choose their times
 * afresh. Single nodes cannot do that: none may join a community that does not exist.
 */
export function prolongCommunities(labels: Labels, mostClusters: number): void {
  prolong(labels, mostClusters);
  prolong(labels.toReversed(), mostClusters);
}
