import { type Communities, kmeans } from '@driftgraph/clustering';
import type { RunOptions } from '@driftgraph/core';
import { inSpans, perform, quietPause, type Work } from '@driftgraph/core/internal';
import { scoreClustering } from '@driftgraph/eval';
import { measureModularity } from '@driftgraph/eval/internal';
import { IdDictionary, type TemporalGraph } from '@driftgraph/temporal-graph';
import type { TgcModel } from '@driftgraph/tgc';
import type { Scores } from './score.ts';

/** What `cluster` and `update` both say of a model. */
export interface ModelSummary {
  nodes: number;
  events: number;
  clusters: number;
  /** The nodes in each cluster. An id that an update has merged away has 0. */
  sizes: number[];
  modularity: number;
  hasStructure: boolean;
  /** The number of clusters in each level, the coarsest first, and the place of the one reported. */
  levels: number[];
  level: number;
  /** The share of the ties' weight that lies within clusters, and what chance would put there. */
  inside: number;
  insideByChance: number;
  /** The parts with no path to the largest, and their nodes. */
  strays: { parts: number; nodes: number };
  /** For each cluster, the share of the events within it that are negative, if any event is. */
  negativeShares?: number[];
  /** The evidence for each level, where the number of clusters was chosen automatically. */
  choice?: TgcModel['choice'];
  metrics?: Scores;
  epochs: number;
  /** In all epochs. */
  samples: number;
}

function sizesOf({ assignments, clusterCount }: Pick<Communities, 'assignments' | 'clusterCount'>) {
  const sizes = new Array<number>(clusterCount).fill(0);
  for (let node = 0; node < assignments.length; node++) sizes[assignments[node]]++;
  return sizes;
}

/** Scores the clusters of the nodes that have labels, if any do. */
function* scoreNodes(
  { ids }: TemporalGraph,
  assignments: Int32Array,
  labels: Map<string, string>,
): Work<Scores | undefined> {
  const names = new IdDictionary();
  const [classes, clusters] = [0, 1].map(() => new Int32Array(ids.length));
  let scored = 0;
  yield* inSpans(ids.length, (first, end) => {
    for (let node = first; node < end; node++) {
      const label = labels.get(ids[node]);
      if (label === undefined) continue;
      classes[scored] = names.add(label);
      clusters[scored++] = assignments[node];
    }
  });
  if (scored === 0) return undefined;
  return { ...scoreClustering(classes.subarray(0, scored), clusters.subarray(0, scored)), scored };
}

function* negativeShares(
  { sources, targets, negative }: TemporalGraph,
  { assignments, clusterCount }: Communities,
): Work<number[] | undefined> {
  if (!negative) return undefined;
  const [all, against] = [new Float64Array(clusterCount), new Float64Array(clusterCount)];
  yield* inSpans(sources.length, (first, end) => {
    for (let event = first; event < end; event++) {
      const cluster = assignments[sources[event]];
      if (cluster !== assignments[targets[event]]) continue;
      all[cluster]++;
      against[cluster] += negative[event];
    }
  });
  return Array.from(all, (events, cluster) => events && against[cluster] / events);
}

function* summarise(model: TgcModel, labels?: Map<string, string>): Work<ModelSummary> {
  const { graph, communities, choice, log } = model;
  const { assignments, levels, level, hasStructure, strays } = communities;
  yield;
  const sizes = sizesOf(communities);
  yield;
  return {
    nodes: graph.nodeCount,
    events: graph.eventCount,
    clusters: sizes.filter(Boolean).length,
    sizes,
    modularity: yield* measureModularity(graph, assignments),
    hasStructure,
    levels: levels.map((each) => sizesOf(each).filter(Boolean).length),
    level,
    inside: levels[level].inside,
    insideByChance: levels[level].insideByChance,
    strays,
    negativeShares: yield* negativeShares(graph, communities),
    choice,
    metrics: labels && (yield* scoreNodes(graph, assignments, labels)),
    epochs: log.losses.length,
    samples: log.samples,
  };
}

export const summariseModel = (
  model: TgcModel,
  labels?: Map<string, string>,
  signal?: AbortSignal,
): Promise<ModelSummary> => perform(summarise(model, labels), quietPause(signal));

/** k-means on the embedding, with as many clusters as the labels have, scored against them. */
export async function scoreEmbedding(
  { graph, embeddings }: TgcModel,
  labels: Map<string, string>,
  { seed, threads }: RunOptions,
): Promise<Scores | undefined> {
  if (embeddings.columns === 0) return undefined;
  const clusters = new Set(graph.ids.filter((id) => labels.has(id)).map((id) => labels.get(id)))
    .size;
  const { assignments } = await kmeans(embeddings, { clusters, seed, threads });
  return perform(scoreNodes(graph, assignments, labels), quietPause());
}
