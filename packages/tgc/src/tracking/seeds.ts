import { ClusterFollower, groupNodes } from '@driftgraph/clustering';
import type { Random, RunOptions } from '@driftgraph/core';
import { startingEmbedding } from '@driftgraph/embed';
import { graphFromColumns } from '@driftgraph/temporal-graph';
import { carryOver } from './carry.ts';
import { renumber, sliceLinks } from './links.ts';
import { louvain } from './louvain.ts';
import type { Labels, SlicedGraph } from './slices.ts';

/** With fewer links for each node, a stretch of time is too sparse to be clustered alone. */
const LEAST_LINKS_PER_NODE = 3;
const LENGTH_RATIO = 3;
const LEAST_LIMIT = 32;
const ROOM_TO_SPLIT = 1.5;

/**
 * A limit on K where the user gave none. Left alone, the model would take every clique of a real
 * graph for a community. This is half as many again as modularity finds, small ones hardly counted.
 */
export function naturalLimit(graph: SlicedGraph, random: Random): number {
  const { nodes, ends } = graph;
  const shares: number[] = [];
  louvain(graph, nodes.length, Infinity, random).forEach((id, node) => {
    const degree = ends.starts[node + 1] - ends.starts[node];
    shares[id] = (shares[id] ?? 0) + degree / ends.neighbours.length;
  });
  const entropy = shares.reduce((sum, share) => sum - share * Math.log(share), 0);
  return Math.max(LEAST_LIMIT, Math.ceil(ROOM_TO_SPLIT * Math.exp(entropy)));
}

/** The numbers of stretches to cut time into: 1, 3, 9 and so on, while they stay dense enough. */
export function stretchCounts({ sliceCount, sources, first, last }: SlicedGraph): number[] {
  const meanNodes = first.reduce((sum, from, node) => sum + last[node] - from + 1, 0) / sliceCount;
  const most = Math.min(sliceCount, Math.floor(sources.length / meanNodes / LEAST_LINKS_PER_NODE));
  const counts = [1];
  for (let count = LENGTH_RATIO; 2 * count <= most; count *= LENGTH_RATIO) counts.push(count);
  return most > 1 ? [...counts, most] : counts;
}

const inSlice = ({ first, last }: SlicedGraph, partition: Int32Array, slice: number) =>
  partition.map((id, node) => (first[node] <= slice && slice <= last[node] ? id : -1));

/** Starting labels: each stretch of time clustered alone, with ids that follow on. */
export function seedByModularity(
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
    for (let slice = from; slice < to; slice++) labels.push(inSlice(graph, named, slice));
  }
  return labels;
}

/** Starting labels for a given K: the clusters of the embedding that TGC starts from, at all times. */
export async function seedByEmbedding(
  graph: SlicedGraph,
  clusters: number,
  run: RunOptions,
): Promise<Labels> {
  const { nodes, sources, targets, weights, sliceCount } = graph;
  const times = new Uint8Array(sources.length);
  const ids = Array.from(nodes.keys(), String);
  const flat = graphFromColumns({ ids, sources, targets, times, weights });
  const options = { ...run, clusters: Math.min(clusters, nodes.length) };
  const { assignments } = await groupNodes(await startingEmbedding(flat, options), flat, options);
  return Array.from({ length: sliceCount }, (_, slice) => inSlice(graph, assignments, slice));
}
