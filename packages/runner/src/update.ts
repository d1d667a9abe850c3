import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { InputError, pickOptions, Stopwatch } from '@driftgraph/core';
import { type EventOptions, sidesOverlap } from '@driftgraph/datasets';
import { mergeGraphs, type TemporalGraph } from '@driftgraph/temporal-graph';
import type { TgcModel, UpdateOptions, UpdateSummary } from '@driftgraph/tgc';
import { UPDATE_OPTIONS } from '@driftgraph/tgc/internal';
import { CHANGE_COLUMNS, CHANGES_FILE, changeCells } from './change-table.ts';
import { clusterFileNames, clusterFiles, SOFT_FILE } from './cluster-results.ts';
import { readEventFile } from './event-file.ts';
import { withFolderLock } from './folder-lock.ts';
import { type ForecastUpdateSummary, isForecastRun, runForecastUpdate } from './forecast/update.ts';
import { type ModelSummary, summariseModel } from './model-summary.ts';
import { type NodeFileOptions, readLabelsFor, withFeatures } from './node-files.ts';
import { reportFiles, updateReport } from './reports.ts';
import type { RunContext } from './run-context.ts';
import { CHECKPOINT_FILE, claimRunFolder, type OutputOptions } from './run-folder.ts';
import { readWithLayout } from './saved-layout.ts';
import { openModel } from './saved-model.ts';
import { rounded, tableInPieces } from './table-pieces.ts';

export interface UpdateRunOptions
  extends Omit<UpdateOptions, keyof RunContext>,
    Omit<EventOptions, 'signal'>,
    NodeFileOptions,
    OutputOptions {
  /** The path of the module that the model was fitted with, if it was not one of our backbones. */
  backbone?: string;
  /** It cannot differ from the model's. */
  preset?: string;
  /** Default: as the run that is updated. */
  soft?: boolean;
}

export interface UpdateRunSummary extends ModelSummary, UpdateSummary {
  seconds: Record<string, number>;
}

function checkUnchanged(name: string, fitted: unknown, given: unknown): void {
  if (given === undefined || given === fitted) return;
  throw new InputError(
    `The model was fitted with ${name} ${fitted}, which an update cannot change.`,
  );
}

/** In one file, a user and an item with the same id would have been named apart. */
function checkSidesApart(path: string, known: TemporalGraph, more: TemporalGraph): void {
  if (sidesOverlap(known) || !sidesOverlap(mergeGraphs(known, more).graph)) return;
  throw new InputError(
    `With ${path}, a user and an item have the same id, as none had in the model. Cluster again with --two-sided to keep them apart, or pass --no-two-sided to make them one node.`,
  );
}

function changeTable({ graph, changes }: TgcModel) {
  return tableInPieces([...CHANGE_COLUMNS, 'confidence'], changes.length, (row) => [
    ...changeCells(changes[row], graph.ids),
    rounded(changes[row].confidence),
  ]);
}

async function updateClusters(
  runPath: string,
  path: string,
  options: UpdateRunOptions,
  context: RunContext,
): Promise<UpdateRunSummary> {
  const stopwatch = new Stopwatch();
  const inPlace = options.out === undefined;
  if (existsSync(join(runPath, CHECKPOINT_FILE))) {
    throw new InputError(`${runPath} holds an interrupted run. Finish it first, with --resume.`);
  }
  const soft = options.soft ?? existsSync(join(runPath, SOFT_FILE));
  const target = inPlace ? { out: runPath, force: true } : options;
  const folder = await claimRunFolder(target, [...clusterFileNames(soft), CHANGES_FILE]);
  const { model, origin, hasBackbone } = await stopwatch.time('loading', () =>
    openModel(runPath, options),
  );
  if (!hasBackbone) {
    throw new InputError(
      `${runPath} was fitted with your own backbone, "${model.settings.backbone}". A saved model never runs code unasked, so name its module again with --backbone.`,
    );
  }
  checkUnchanged('preset', model.settings.preset, options.preset);
  checkUnchanged('directed', model.graph.directed, options.directed);
  checkUnchanged('twoSided', origin.layout?.twoSided ?? options.twoSided, options.twoSided);

  const { onNote, onProgress, signal } = context;
  const loaded = await stopwatch.time('reading', () =>
    readWithLayout(
      (file, read) => readEventFile(file, read, context),
      path,
      origin.layout,
      options,
    ),
  );
  if (origin.layout?.first?.sidesApart && options.twoSided === undefined) {
    checkSidesApart(path, model.graph, loaded.graph);
  }
  const newIds = loaded.graph.ids.filter((id) => model.graph.indexOf(id) < 0);
  const labels = await readLabelsFor(model.graph.ids.concat(newIds), options, context);
  if (model.graph.nodeFeatures && newIds.length > 0 && options.features === undefined) {
    throw new InputError(
      `The model uses node features, and ${path} has new nodes, such as "${newIds[0]}". Give theirs with --features.`,
    );
  }
  const usesFeatures = model.graph.nodeFeatures !== undefined;
  if (!usesFeatures && options.features !== undefined) {
    onNote?.(`The model keeps no node features, so ${options.features} is not used.`);
  }
  const graph = usesFeatures
    ? await withFeatures(loaded.graph, options, context, origin.featureNames)
    : loaded.graph;

  const changes = await model.update(graph, {
    ...pickOptions(options as UpdateOptions, UPDATE_OPTIONS),
    onProgress,
    signal,
  });
  stopwatch.add(model.seconds);
  const known = graph.eventCount - changes.newEvents;
  if (known > 0) onNote?.(`Events that the model had already, and passed over: ${known}.`);
  const summary = { ...changes, ...summariseModel(model, labels) };
  if (changes.newEvents > 0 || !inPlace || options.soft) {
    const report = await stopwatch.time('report', () =>
      reportFiles(path, updateReport(model, summary, origin.layout, labels)),
    );
    const results = { ...summary, seconds: stopwatch.seconds };
    const record = { command: 'update', input: path, options, results, losses: model.log.losses };
    await stopwatch.time('writing', () =>
      folder?.write(
        { ...clusterFiles(model, origin, report, soft), [CHANGES_FILE]: changeTable(model) },
        record,
      ),
    );
  }
  return { ...summary, seconds: stopwatch.seconds };
}

/** Adds the events in a file to the model in a run folder: in place, unless `out` is given. */
export async function runUpdate(
  runPath: string,
  path: string,
  options: UpdateRunOptions = {},
  context: RunContext = {},
): Promise<UpdateRunSummary | ForecastUpdateSummary> {
  if (!statSync(runPath, { throwIfNoEntry: false })?.isDirectory()) {
    throw new InputError(`There is no folder ${runPath}. Give the --out of an earlier run.`);
  }
  const update = async () =>
    ((await isForecastRun(runPath)) ? runForecastUpdate : updateClusters)(
      runPath,
      path,
      options,
      context,
    );
  return options.out === undefined ? withFolderLock(runPath, context, update) : update();
}
