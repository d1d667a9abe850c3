import { checkOptions, InputError } from '@driftgraph/core';
import type { RunContext } from '../run-context.ts';
import type { OutputOptions } from '../run-folder.ts';
import { tableInPieces } from '../table-pieces.ts';
import {
  askOptions,
  claimBeside,
  type ForecasterOptions,
  MODEL_OPTIONS,
  openForecaster,
  readNewer,
  timeWriter,
} from './saved-forecaster.ts';

const SURPRISE_FILE = 'surprise.csv';
const MOST_LISTED = 10;

export interface SurpriseOptions extends ForecasterOptions, OutputOptions {}

export interface SurpriseSummary {
  events: number;
  /** In bits. */
  meanSurprise: number;
  /** The most surprising ones first. `row` counts the events from 1. */
  mostSurprising: {
    row: number;
    subject: string;
    relation?: string;
    object: string;
    time: string | number;
    surprise: number;
  }[];
}

/** Scores each event of a file by its surprise to the model in a run folder. `out` gets the rows. */
export async function runSurprise(
  runPath: string,
  path: string,
  options: SurpriseOptions = {},
  context: RunContext = {},
): Promise<SurpriseSummary> {
  checkOptions('runSurprise', options, MODEL_OPTIONS);
  const folder = await claimBeside(options, [SURPRISE_FILE]);
  const saved = await openForecaster(runPath, options, context);
  const { model, layout } = saved;
  const loaded = await readNewer(saved, path, { ...options, keepRows: true }, context);
  const { rows } = loaded;
  if (!rows || ('splits' in loaded && (loaded.splits.valid || loaded.splits.test))) {
    throw new InputError(`${path} is a folder of splits. Give one file to score.`);
  }
  const records = rows.subjects.map((subject, row) => ({
    subject,
    relation: rows.relations?.[row],
    object: rows.objects[row],
    time: rows.times[row],
  }));
  const bits = await model.surprise(records, askOptions(model, options, context));
  const scored = [...bits.keys()].filter((row) => !Number.isNaN(bits[row]));
  if (scored.length < bits.length) {
    const { relation } = records[bits.findIndex(Number.isNaN)];
    const fault = `a relation that the model does not know, such as "${relation}"`;
    if (scored.length === 0) throw new InputError(`Each fact of ${path} has ${fault}.`);
    context.onNote?.(
      `Facts with ${fault}, and so with no surprise: ${bits.length - scored.length}.`,
    );
  }

  const writeTime = timeWriter(layout);
  const rounded = (row: number) => Math.round(1000 * bits[row]) / 1000;
  const results = {
    events: bits.length,
    meanSurprise: scored.reduce((sum, row) => sum + bits[row], 0) / scored.length,
    mostSurprising: scored
      .sort((a, b) => bits[b] - bits[a])
      .slice(0, MOST_LISTED)
      .map((row) => ({
        row: row + 1,
        ...records[row],
        time: writeTime(records[row].time),
        surprise: rounded(row),
      })),
  };
  const width = rows.cells.reduce(
    (most, { length }) => Math.max(most, length),
    rows.header?.length ?? 0,
  );
  const header = Array.from(
    { length: width },
    (_, column) => rows.header?.[column] ?? `column${column + 1}`,
  );
  const table = tableInPieces([...header, 'surprise'], bits.length, (row) => [
    ...header.map((_, column) => rows.cells[row][column] ?? ''),
    Number.isNaN(bits[row]) ? '' : rounded(row),
  ]);
  await folder?.write(
    { [SURPRISE_FILE]: table },
    { command: 'forecast score', model: runPath, input: path, options, results },
  );
  return results;
}
