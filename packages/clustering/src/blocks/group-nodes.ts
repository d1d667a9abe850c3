// The block model for callers who have an embedding, and want its centres too.
import { checkInteger, type Matrix, Random, type RunOptions } from '@driftgraph/core';
import { createControl } from '@driftgraph/kernels/internal';
import { staticGraph, type TemporalGraph } from '@driftgraph/temporal-graph';
import { centresOf } from '../points/centres.ts';
import { type ClusterCountChoice, choiceOf } from './choice.ts';
import { sharesOf } from './communities.ts';
import { findCommunities } from './find-communities.ts';
import { oneBlock, sizesOf } from './partition.ts';
import { assignmentsOf, confidenceOf, type Posteriors } from './posteriors.ts';
import { chooseLikeliest, posteriorsOf } from './sampling.ts';

export interface GroupOptions extends RunOptions {
  clusters: number;
}

export interface Grouping {
  /** Each node's cluster. None is empty. */
  readonly assignments: Int32Array;
  readonly centres: Matrix;
  /** The posterior probability of each node's cluster. */
  readonly confidence: Float32Array;
  readonly posteriors: Posteriors;
}

function groupingOf(embedding: Matrix, posteriors: Posteriors, clusters: number): Grouping {
  const [assignments, confidence] = [assignmentsOf(posteriors), confidenceOf(posteriors)];
  return {
    assignments,
    confidence,
    posteriors,
    centres: centresOf(embedding, assignments, clusters, confidence),
  };
}

/** `findCommunities` with K given, and the centres of its clusters. Cluster 0 is the largest. */
export async function groupNodes(
  embedding: Matrix,
  graph: TemporalGraph,
  options: GroupOptions,
): Promise<Grouping> {
  const clusters = checkInteger('clusters', options.clusters, 1, graph.nodeCount);
  const { posteriors } = await findCommunities(graph, { ...options, embedding });
  return groupingOf(embedding, posteriors, clusters);
}

/** The number of clusters that `findCommunities` chooses, and the evidence for that of each level. */
export async function chooseClusterCount(
  embedding: Matrix,
  graph: TemporalGraph,
  options: RunOptions = {},
): Promise<ClusterCountChoice> {
  return choiceOf(await findCommunities(graph, { ...options, embedding }));
}

/** Settles earlier clusters, under their ids, on an embedding that has changed and may have gained rows. */
export async function regroupNodes(
  embedding: Matrix,
  graph: TemporalGraph,
  before: Pick<Grouping, 'assignments' | 'centres'> & RunOptions,
): Promise<Grouping> {
  const labels = new Int32Array(graph.nodeCount);
  labels.set(before.assignments);
  const blocks = { labels, count: before.centres.rows };
  const work = posteriorsOf(
    staticGraph(graph),
    blocks,
    oneBlock(graph.nodeCount),
    { features: embedding },
    new Random(before.seed),
  );
  const posteriors = await createControl(before, 'grouping', 1).perform(work);
  chooseLikeliest(posteriors, sizesOf(blocks));
  return groupingOf(embedding, posteriors, blocks.count);
}

/** Each node's posterior for each of a grouping's clusters, nodes × clusters. A row sums to 1. */
export function softAssignments(
  _embedding: Matrix,
  graph: TemporalGraph,
  { posteriors, centres }: Grouping,
): Matrix {
  return sharesOf(posteriors, graph.nodeCount, centres.rows);
}
