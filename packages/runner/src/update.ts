import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import {
  checkOptions,
  InputError,
  type OptionNames,
  pickOptions,
  Stopwatch,
} from '@driftgraph/core';
import type { EventOptions } from '@driftgraph/datasets';
import type { TgcModel, UpdateOptions, UpdateSummary } from '@driftgraph/tgc';
import { UPDATE_OPTIONS } from '@driftgraph/tgc/internal';
import { CHANGE_COLUMNS, CHANGES_FILE, changeCells } from './change-table.ts';
import { clusterFileNames, clusterFiles, SOFT_FILE } from './cluster-results.ts';
import { withFolderLock } from './folder-lock.ts';
import { type ForecastUpdateSummary, isForecastRun, runForecastUpdate } from './forecast/update.ts';
import { checkUnchanged, readLaterEvents } from './later-events.ts';
import { type ModelSummary, summariseModel } from './model-summary.ts';
import { type NodeFileOptions, readLabelsFor, withFeatures } from './node-files.ts';
import { FILE_OPTIONS } from './option-names.ts';
import { reportFiles, updateReport } from './reports.ts';
import type { RunContext } from './run-context.ts';
import { CHECKPOINT_FILE, claimRunFolder, type OutputOptions, readRecord } from './run-folder.ts';
import { openModel } from './saved-model.ts';
import { rounded, tableInPieces } from './table-pieces.ts';
import { type TrackUpdateSummary, updateTrack } from './track-update.ts';

export interface UpdateRunOptions
  extends Omit<UpdateOptions, keyof RunContext>,
    Omit<EventOptions, 'onProgress' | 'signal'>,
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

const UPDATE_RUN_OPTIONS: OptionNames<UpdateRunOptions> = {
  ...UPDATE_OPTIONS,
  ...FILE_OPTIONS,
  labels: true,
  features: true,
  backbone: true,
  preset: true,
  soft: true,
};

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

  const { onNote, onProgress, signal } = context;
  const more = await stopwatch.time('reading', () =>
    readLaterEvents(path, model.graph, origin.layout, options, context),
  );
  const newIds = more.ids.filter((id) => model.graph.indexOf(id) < 0);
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
    ? await withFeatures(more, options, context, origin.featureNames)
    : more;

  const changes = await model.update(graph, {
    ...pickOptions(options as UpdateOptions, UPDATE_OPTIONS),
    onProgress,
    signal,
  });
  stopwatch.add(model.seconds);
  const known = graph.eventCount - changes.newEvents;
  if (known > 0) onNote?.(`Events that the model had already, and passed over: ${known}.`);
  const summary = { ...changes, ...(await summariseModel(model, labels)) };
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
): Promise<UpdateRunSummary | TrackUpdateSummary | ForecastUpdateSummary> {
  checkOptions('runUpdate', options, UPDATE_RUN_OPTIONS);
  if (!statSync(runPath, { throwIfNoEntry: false })?.isDirectory()) {
    throw new InputError(`There is no folder ${runPath}. Give the --out of an earlier run.`);
  }
  const update = async () => {
    if (await isForecastRun(runPath)) return runForecastUpdate(runPath, path, options, context);
    const isTrackRun = (await readRecord(runPath))?.command === 'track';
    return (isTrackRun ? updateTrack : updateClusters)(runPath, path, options, context);
  };
  return options.out === undefined ? withFolderLock(runPath, context, update) : update();
}
