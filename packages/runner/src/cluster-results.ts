import { fillShares } from '@driftgraph/clustering/internal';
import { encodeModelFile, encodeNpy, type FileContent } from '@driftgraph/store';
import type { TgcModel } from '@driftgraph/tgc';
import { REPORT_FILES } from './reports.ts';
import { MODEL_FILE } from './run-folder.ts';
import { type ModelOrigin, modelFileOf } from './saved-model.ts';
import { rounded, tableInPieces } from './table-pieces.ts';

export const SOFT_FILE = 'memberships.csv';
const EMBEDDINGS_FILE = 'embeddings.npy';

/** The files of `cluster` and `update`, to be claimed before the work. */
export function clusterFileNames(soft?: boolean): string[] {
  return [
    'clusters.csv',
    'levels.csv',
    EMBEDDINGS_FILE,
    MODEL_FILE,
    ...REPORT_FILES,
    ...(soft ? [SOFT_FILE] : []),
  ];
}

function softTable({ graph: { ids }, communities }: TgcModel): FileContent {
  const shares = new Float32Array(communities.clusterCount);
  const header = Array.from(shares, (_, cluster) => `cluster${cluster}`);
  return tableInPieces(['node', ...header], ids.length, (node) => [
    ids[node],
    ...Array.from(fillShares(communities.posteriors, node, shares), rounded),
  ]);
}

export function clusterFiles(
  model: TgcModel,
  origin: ModelOrigin,
  report: Record<string, FileContent>,
  soft?: boolean,
): Record<string, FileContent> {
  const { graph, assignments, confidence, embeddings } = model;
  const { levels } = model.communities;
  const { ids } = graph;
  const files: Record<string, FileContent> = {
    'clusters.csv': tableInPieces(['node', 'cluster', 'confidence'], ids.length, (node) => [
      ids[node],
      assignments[node],
      rounded(confidence[node]),
    ]),
    'levels.csv': tableInPieces(
      ['node', ...levels.map((_, level) => `level${level}`)],
      ids.length,
      (node) => [ids[node], ...levels.map((level) => level.assignments[node])],
    ),
    ...report,
    [MODEL_FILE]: encodeModelFile(modelFileOf(model, origin)),
  };
  if (embeddings.columns > 0) {
    files[EMBEDDINGS_FILE] = encodeNpy({
      shape: [embeddings.rows, embeddings.columns],
      data: embeddings.data,
    });
  }
  if (soft) files[SOFT_FILE] = softTable(model);
  return files;
}
