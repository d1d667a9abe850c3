import { existsSync, statSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname, extname } from 'node:path';
import { checkOptions, InputError, type OptionNames } from '@driftgraph/core';
import type { Clustering, GraphFormat } from '@driftgraph/report';
import { writeFileAtomically } from '@driftgraph/store';
import { clockOf } from './reports.ts';
import type { RunContext } from './run-context.ts';
import { isRunFile, readRecord } from './run-folder.ts';
import { openModel } from './saved-model.ts';

import { openTimeline } from './saved-timeline.ts';
import { timelineClock } from './track-report.ts';

const FORMATS = ['gexf', 'graphml'] as const;

export interface GraphExportOptions {
  /** The file to write. */
  out: string;
  /** Default: as `out` ends. */
  format?: GraphFormat;
  /** Replace the file if it exists. */
  force?: boolean;
}

const EXPORT_OPTIONS: OptionNames<GraphExportOptions> = {
  out: ['output', 'file'],
  format: true,
  force: ['overwrite'],
};

export interface GraphExportSummary {
  file: string;
  format: GraphFormat;
  nodes: number;
  events: number;
}

function* untilAborted(pieces: Iterable<string>, signal?: AbortSignal): Generator<string> {
  for (const piece of pieces) {
    signal?.throwIfAborted();
    yield piece;
  }
}

async function checkTarget({ out, force }: GraphExportOptions): Promise<void> {
  if (!existsSync(out)) return;
  if (statSync(out).isDirectory()) throw new InputError(`${out} is a folder. Give --out a file.`);
  if (await isRunFile(out)) throw new InputError(`${out} belongs to a run. Choose another file.`);
  if (!force) throw new InputError(`${out} exists. Pass --force to replace it, or choose another.`);
}

async function openClustering(path: string): Promise<Clustering> {
  if ((await readRecord(path))?.command === 'track') {
    const { timeline, origin } = await openTimeline(path);
    return { graph: timeline.graph, result: timeline, ...(await timelineClock(timeline, origin)) };
  }
  const { model, origin } = await openModel(path, {});
  return { graph: model.graph, result: model, ...clockOf(model.graph, origin.layout) };
}

/** Writes the graph of a `cluster` or `track` run with its communities, for Gephi and the like. */
export async function runGraphExport(
  path: string,
  options: GraphExportOptions,
  { signal }: RunContext = {},
): Promise<GraphExportSummary> {
  checkOptions('runGraphExport', options, EXPORT_OPTIONS);
  const { out } = options;
  if (!out) throw new InputError('--out needs the name of a file, such as graph.gexf.');
  const format =
    options.format ?? FORMATS.find((name) => extname(out).toLowerCase() === `.${name}`);
  if (!format) throw new InputError(`Give --format gexf or graphml, as ${out} ends in neither.`);
  await checkTarget(options);
  const clustering = await openClustering(path);
  const { exportGraph } = await import('@driftgraph/report');
  const pieces = exportGraph(clustering, format);
  await mkdir(dirname(out), { recursive: true });
  await writeFileAtomically(out, untilAborted(pieces, signal));
  const { ids, times } = clustering.graph;
  return { file: out, format, nodes: ids.length, events: times.length };
}
