import { ClusterFollower } from '@driftgraph/clustering';
import type { Random } from '@driftgraph/core';
import { carryOver } from './carry.ts';
import { renumber, sliceLinks } from './links.ts';
import { louvain } from './louvain.ts';
import type { Labels, SlicedGraph } from './slices.ts';

/** With fewer links for each node, a stretch of time is too sparse to be clustered alone. */
const LEAST_LINKS_PER_NODE = 3;
const LENGTH_RATIO = 3;

/** The numbers of stretches to cut time into: 1, 3, 9 and so on, while they stay dense enough. */
export function stretchCounts({ sliceCount, sources, first, last }: SlicedGraph): number[] {
  const meanNodes = first.reduce((sum, from, node) => sum + last[node] - from + 1, 0) / sliceCount;
  const most = Math.min(sliceCount, Math.floor(sources.length / meanNodes / LEAST_LINKS_PER_NODE));
  const counts = [1];
  for (let count = 1; count < most; count *= LENGTH_RATIO) {
    counts.push(Math.min(most, count * LENGTH_RATIO));
  }
  return counts;
}

/** Starting labels: each stretch of time clustered alone, with ids that follow on. */
export function seedLabels(
  graph: SlicedGraph,
  stretches: number,
  mostClusters: number,
  random: Random,
): Labels {
  const { sliceCount, bounds, first, last, nodes } = graph;
  const follower = new ClusterFollower();
  const scratch = new Int32Array(nodes.length);
  const labels: Labels = [];
  for (let stretch = 1; stretch <= stretches; stretch++) {
    const [from, to] = [labels.length, Math.round((sliceCount * stretch) / stretches)];
    const links = renumber(sliceLinks(graph, bounds[from], bounds[to]), scratch);
    const partition = new Int32Array(nodes.length).fill(-1);
    louvain(links, links.nodes.length, mostClusters, random).forEach((community, node) => {
      partition[links.nodes[node]] = community;
    });
    carryOver(partition, labels.at(-1), (node) => first[node] < to && last[node] >= from);
    const named = follower.next(partition);
    for (let slice = from; slice < to; slice++) {
      labels.push(named.map((id, node) => (first[node] <= slice && slice <= last[node] ? id : -1)));
    }
  }
  return labels;
}
