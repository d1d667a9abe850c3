import { rowOf } from '@driftgraph/core';
import { modularity } from '@driftgraph/eval';
import { encodeModelFile, encodeNpy, type FileContent } from '@driftgraph/store';
import type { TgcModel } from '@driftgraph/tgc';
import { REPORT_FILE } from './reports.ts';
import { MODEL_FILE } from './run-folder.ts';
import { type ModelOrigin, modelFileOf } from './saved-model.ts';
import { type Scores, scoreLabelling } from './score.ts';
import { tableInPieces } from './table-pieces.ts';

export const SOFT_FILE = 'memberships.csv';

/** What `cluster` and `update` both say of a model. */
export interface ModelSummary {
  nodes: number;
  events: number;
  clusters: number;
  /** The nodes in each cluster. */
  sizes: number[];
  modularity: number;
  /** The evidence for each number of clusters, where it was chosen automatically. */
  choice?: TgcModel['choice'];
  metrics?: Scores;
  epochs: number;
  /** In all epochs. */
  samples: number;
}

export function summariseModel(model: TgcModel, labels?: Map<string, string>): ModelSummary {
  const { graph, assignments, clusterCount, choice, log } = model;
  const sizes = new Array<number>(clusterCount).fill(0);
  for (const cluster of assignments) sizes[cluster]++;
  return {
    nodes: graph.nodeCount,
    events: graph.eventCount,
    clusters: clusterCount,
    sizes,
    modularity: modularity(graph, assignments),
    choice,
    metrics:
      labels &&
      scoreLabelling(new Map(graph.ids.map((id, node) => [id, assignments[node]])), labels),
    epochs: log.losses.length,
    samples: log.samples,
  };
}

/** The files of `cluster` and `update`, to be claimed before the work. */
export function clusterFileNames(soft?: boolean): string[] {
  return ['clusters.csv', 'embeddings.npy', MODEL_FILE, REPORT_FILE, ...(soft ? [SOFT_FILE] : [])];
}

const rounded = (share: number) => Math.round(share * 1e4) / 1e4;

export function clusterFiles(
  model: TgcModel,
  origin: ModelOrigin,
  page: string,
  soft?: boolean,
): Record<string, FileContent> {
  const { graph, assignments, confidence, embeddings } = model;
  const { ids } = graph;
  const files: Record<string, FileContent> = {
    'clusters.csv': tableInPieces(['node', 'cluster', 'confidence'], ids.length, (node) => [
      ids[node],
      assignments[node],
      rounded(confidence[node]),
    ]),
    'embeddings.npy': encodeNpy({
      shape: [embeddings.rows, embeddings.columns],
      data: embeddings.data,
    }),
    [REPORT_FILE]: page,
    [MODEL_FILE]: encodeModelFile(modelFileOf(model, origin)),
  };
  if (soft) {
    const shares = model.softAssignments();
    const header = Array.from({ length: shares.columns }, (_, cluster) => `cluster${cluster}`);
    files[SOFT_FILE] = tableInPieces(['node', ...header], ids.length, (node) => [
      ids[node],
      ...Array.from(rowOf(shares, node), rounded),
    ]);
  }
  return files;
}
