import { InputError, type OptionNames } from '@driftgraph/core';
import {
  type EventOptions,
  type FactOptions,
  loadEvents,
  loadFacts,
  sidesOverlap,
} from '@driftgraph/datasets';
import type { AskOptions, DecrlMetadata, DecrlModel } from '@driftgraph/decrl';
import type { Addition, Forecaster, ForecasterMetadata } from '@driftgraph/forecast';
import {
  encodeModelFile,
  type FileContent,
  type ModelFile,
  readModelFile,
} from '@driftgraph/store';
import { FILE_OPTIONS } from '../option-names.ts';
import type { RunContext } from '../run-context.ts';
import {
  claimRunFolder,
  findModelFile,
  MODEL_FILE,
  type OutputOptions,
  type RunFolder,
} from '../run-folder.ts';
import { readWithLayout } from '../saved-layout.ts';

/** The commands whose folders hold a forecaster. */
export const FORECAST_COMMANDS: readonly string[] = ['forecast train', 'forecast update'];

/** How a model's file of facts or of events was read. */
export type Layout = FactOptions & EventOptions;

/** A model of a log of events, which has `log`, or of facts, which has `settings`. */
export type AnyForecaster = Forecaster | DecrlModel;

export interface SavedForecaster {
  readonly model: AnyForecaster;
  readonly layout: Layout;
}

export interface ForecasterOptions extends Layout {
  /** A file or folder of newer facts or events, read as the first ones were. The model is not changed. */
  facts?: string;
  device?: string;
  threads?: number;
}

export const MODEL_OPTIONS: OptionNames<ForecasterOptions & OutputOptions> = {
  ...FILE_OPTIONS,
  facts: true,
  device: true,
  threads: true,
  onProgress: true,
  signal: true,
};

/** Writes a time as its file had it: a date, with the clock unless that is midnight, or a number. */
export function timeWriter({ timeFormat = 'number' }: Layout): (time: number) => string | number {
  if (timeFormat === 'number') return (time) => time;
  return (time) =>
    new Date(1000 * time)
      .toISOString()
      .replace(/(T00:00:00)?\.000Z$/, (_, midnight) => (midnight ? '' : 'Z'));
}

/** The model's file, which also says how its facts were read. */
export function encodeForecaster({ model, layout }: SavedForecaster): FileContent {
  const file = model.toFile();
  return encodeModelFile({ ...file, metadata: { ...file.metadata, layout } });
}

/** What a model's calls take. Only a model of facts runs on a device, or may have to refit. */
export function askOptions(
  model: AnyForecaster,
  { device, threads }: ForecasterOptions,
  { onNote = () => {}, onProgress, signal }: RunContext,
): AskOptions {
  return { threads, onProgress, signal, ...('settings' in model && { device, onNote }) };
}

/** Claims a folder for what is made from a model, which must not be a model's own. */
export async function claimBeside(
  options: OutputOptions,
  files: string[],
): Promise<RunFolder | undefined> {
  const folder = await claimRunFolder(options, files);
  if (!folder?.earlier?.files.includes(MODEL_FILE)) return folder;
  throw new InputError(
    `${options.out} holds a model, which this would replace. Choose another folder.`,
  );
}

/** Reads a later file as the model's first one was read, and passes on the notes. */
export async function readNewer(
  { model, layout }: SavedForecaster,
  path: string,
  options: Layout,
  { onNote, signal }: RunContext,
): Promise<Awaited<ReturnType<typeof loadFacts | typeof loadEvents>>> {
  const read = 'settings' in model ? loadFacts : loadEvents;
  const loaded = await readWithLayout<Layout, Awaited<ReturnType<typeof read>>>(
    read,
    path,
    layout,
    { ...options, signal },
  );
  for (const note of loaded.notes) onNote?.(note);
  return loaded;
}

const haveSharedIds = ({ facts }: AnyForecaster) =>
  sidesOverlap({ ids: facts.entityNames, sources: facts.subjects, targets: facts.objects });

/** The model with the facts or events of a file, and notes on those that it left out. */
export async function withFile(
  saved: SavedForecaster,
  path: string,
  options: Layout,
  context: RunContext,
): Promise<AnyForecaster> {
  const loaded = await readNewer(saved, path, options, context);
  const added: Addition & { model: AnyForecaster } = saved.model.withFacts(
    'graph' in loaded ? loaded.graph : loaded.splits,
  );
  const { model, unknownRelations, leftOut, known } = added;
  if (leftOut > 0 && known === 0 && model.facts.factCount === saved.model.facts.factCount) {
    throw new InputError(
      `The model knows no relation of ${path}: that has "${unknownRelations[0]}", and the model has names such as "${model.facts.relationNames[0]}".`,
    );
  }
  if (
    saved.layout.first?.sidesApart &&
    options.twoSided === undefined &&
    haveSharedIds(model) &&
    !haveSharedIds(saved.model)
  ) {
    throw new InputError(
      `With ${path}, a user and an item have the same id, as none had in the model. Train again with --two-sided to keep them apart, or pass --no-two-sided to make them one node.`,
    );
  }
  if (leftOut > 0) {
    context.onNote?.(
      `Left out ${leftOut} of the newer facts, for relations that the model does not know, such as "${unknownRelations[0]}". Train again to use them.`,
    );
  }
  if (known > 0) context.onNote?.(`Events that the model had already, and passed over: ${known}.`);
  return model;
}

/** Opens a model file, or the one in a run folder, and adds any newer facts. */
export async function openForecaster(
  path: string,
  options: ForecasterOptions,
  context: RunContext,
): Promise<SavedForecaster> {
  const file = await readModelFile<{ layout?: Layout }>(
    await findModelFile(path, ...FORECAST_COMMANDS),
    'forecast',
    'decrl',
  );
  const { layout = {} } = file.metadata;
  const model =
    file.kind === 'forecast'
      ? (await import('@driftgraph/forecast')).restoreForecaster(
          file as ModelFile<ForecasterMetadata>,
        )
      : (await import('@driftgraph/decrl')).restoreDecrl(file as ModelFile<DecrlMetadata>);
  if (options.facts === undefined) return { model, layout };
  return { model: await withFile({ model, layout }, options.facts, options, context), layout };
}
