import { type Communities, kmeans } from '@driftgraph/clustering';
import type { RunOptions } from '@driftgraph/core';
import { modularity } from '@driftgraph/eval';
import type { TemporalGraph } from '@driftgraph/temporal-graph';
import type { TgcModel } from '@driftgraph/tgc';
import { type Scores, scoreLabelling } from './score.ts';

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

const countUsed = (assignments: Int32Array) => new Set(assignments).size;

function negativeShares(
  { sources, targets, negative }: TemporalGraph,
  { assignments, clusterCount }: Communities,
): number[] | undefined {
  if (!negative) return undefined;
  const [all, against] = [new Float64Array(clusterCount), new Float64Array(clusterCount)];
  for (let event = 0; event < sources.length; event++) {
    const cluster = assignments[sources[event]];
    if (cluster !== assignments[targets[event]]) continue;
    all[cluster]++;
    against[cluster] += negative[event];
  }
  return Array.from(all, (events, cluster) => events && against[cluster] / events);
}

export function summariseModel(model: TgcModel, labels?: Map<string, string>): ModelSummary {
  const { graph, communities, choice, log } = model;
  const { assignments, clusterCount, levels, level, hasStructure, strays } = communities;
  const sizes = new Array<number>(clusterCount).fill(0);
  for (const cluster of assignments) sizes[cluster]++;
  return {
    nodes: graph.nodeCount,
    events: graph.eventCount,
    clusters: sizes.filter(Boolean).length,
    sizes,
    modularity: modularity(graph, assignments),
    hasStructure,
    levels: levels.map((each) => countUsed(each.assignments)),
    level,
    inside: levels[level].inside,
    insideByChance: levels[level].insideByChance,
    strays,
    negativeShares: negativeShares(graph, communities),
    choice,
    metrics:
      labels &&
      scoreLabelling(new Map(graph.ids.map((id, node) => [id, assignments[node]])), labels),
    epochs: log.losses.length,
    samples: log.samples,
  };
}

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
  return scoreLabelling(new Map(graph.ids.map((id, node) => [id, assignments[node]])), labels);
}
