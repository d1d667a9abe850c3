import { InputError } from '@driftgraph/core';
import { type FactOptions, loadFacts } from '@driftgraph/datasets';
import type { DecrlMetadata, DecrlModel } from '@driftgraph/decrl';
import { encodeModelFile, type FileContent, readModelFile } from '@driftgraph/store';
import { joinFacts } from '@driftgraph/temporal-graph';
import type { RunContext } from '../run-context.ts';
import { findModelFile } from '../run-folder.ts';
import { readWithLayout } from '../saved-layout.ts';

export interface ForecasterOptions extends FactOptions {
  /** A file or folder of newer facts, read as the first ones were. The model is not changed. */
  facts?: string;
  device?: string;
  threads?: number;
}

/** Writes a time as its file had it: a date, with the clock unless that is midnight, or a number. */
export function timeWriter({
  timeFormat = 'number',
}: FactOptions): (time: number) => string | number {
  if (timeFormat === 'number') return (time) => time;
  return (time) =>
    new Date(1000 * time)
      .toISOString()
      .replace(/(T00:00:00)?\.000Z$/, (_, midnight) => (midnight ? '' : 'Z'));
}

/** The model's file, which also says how its facts were read. */
export function encodeForecaster(model: DecrlModel, layout: FactOptions): FileContent {
  const file = model.toFile();
  return encodeModelFile({ ...file, metadata: { ...file.metadata, layout } });
}

/** Opens a model file, or the one in a run folder, and adds any newer facts. */
export async function openForecaster(
  path: string,
  options: ForecasterOptions,
  { onNote }: RunContext,
): Promise<{ model: DecrlModel; layout: FactOptions }> {
  const file = await readModelFile<DecrlMetadata & { layout?: FactOptions }>(
    await findModelFile(path, 'forecast train'),
    'decrl',
  );
  const { layout = {} } = file.metadata;
  const saved = (await import('@driftgraph/decrl')).restoreDecrl(file);
  if (options.facts === undefined) return { model: saved, layout };

  const { splits, notes } = await readWithLayout(loadFacts, options.facts, layout, options);
  for (const note of notes) onNote?.(note);
  const newer = joinFacts(
    splits.train,
    ...[splits.valid, splits.test].flatMap((part) => part ?? []),
  );
  const { model, unknownRelations } = saved.withFacts(newer);
  const leftOut = saved.facts.factCount + newer.factCount - model.facts.factCount;
  if (leftOut === newer.factCount) {
    throw new InputError(
      `The model knows no relation of ${options.facts}: that has "${unknownRelations[0]}", and the model has names such as "${saved.facts.relationNames[0]}".`,
    );
  }
  if (leftOut > 0) {
    onNote?.(
      `Left out ${leftOut} of the newer facts, for relations that the model does not know, such as "${unknownRelations[0]}". Train again to use them.`,
    );
  }
  return { model, layout };
}
