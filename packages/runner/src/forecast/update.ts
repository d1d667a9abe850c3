import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError, Stopwatch } from '@driftgraph/core';
import { scoreClustering } from '@driftgraph/eval';
import { REPORT_FILE, renderPage } from '../reports.ts';
import type { RunContext } from '../run-context.ts';
import { claimRunFolder, MODEL_FILE, type OutputOptions, readRecord } from '../run-folder.ts';
import { latestBlocs } from './blocs.ts';
import { forecastReport, type Training } from './report.ts';
import {
  askOptions,
  encodeForecaster,
  FORECAST_COMMANDS,
  type ForecasterOptions,
  openForecaster,
  withFile,
} from './saved-forecaster.ts';

export interface ForecastUpdateSummary {
  /** How many facts or events the model now knows. */
  facts: number;
  newEvents: number;
  newNodes: number;
  /** The number of blocs, and of earlier entities that changed theirs. A log's model has none. */
  clusters: number;
  moved: number;
  seconds: Record<string, number>;
}

/** The `run.json` of `forecast train`. */
type TrainingRecord = { results: Training; epochs: Training['epochs'] };

const TRAINING_OPTIONS = [
  'epochs',
  'batchSize',
  'learningRate',
  'preset',
  'backbone',
  'features',
  'labels',
  'soft',
];

export async function isForecastRun(path: string): Promise<boolean> {
  return FORECAST_COMMANDS.includes((await readRecord(path))?.command as string);
}

/** Adds a file's facts or events to the forecaster in a run folder: in place, unless `out` is given. */
export async function runForecastUpdate(
  runPath: string,
  path: string,
  options: Omit<ForecasterOptions, 'facts'> & OutputOptions = {},
  context: RunContext = {},
): Promise<ForecastUpdateSummary> {
  const stopwatch = new Stopwatch();
  const [unused] =
    Object.entries(options).find(
      ([name, value]) => value !== undefined && TRAINING_OPTIONS.includes(name),
    ) ?? [];
  if (unused) {
    throw new InputError(
      `An update adds to a forecaster's history and trains nothing, so leave out ${unused}.`,
    );
  }
  const earlier = await readRecord(runPath);
  const names = [...new Set([MODEL_FILE, REPORT_FILE, ...(earlier?.files ?? [])])];
  const folder = await claimRunFolder(
    options.out === undefined ? { out: runPath, force: true } : options,
    names,
  );
  const saved = await stopwatch.time('loading', () => openForecaster(runPath, options, context));
  const model = await stopwatch.time('reading', () => withFile(saved, path, options, context));
  // A model of format 1 refits at its first question, and is then saved with the result.
  if (!model.toFile().metadata.forecaster)
    await model.predict({ top: 1 }, askOptions(model, options, context));

  const [before, after] = [
    await latestBlocs(saved.model, options),
    await latestBlocs(model, options),
  ];
  const known = saved.model.facts;
  const kept =
    before && after
      ? scoreClustering(before.assignments, after.assignments.subarray(0, known.entityCount)).acc
      : 1;
  const results = {
    facts: model.facts.factCount,
    newEvents: model.facts.factCount - known.factCount,
    newNodes: model.facts.entityCount - known.entityCount,
    clusters: new Set(after?.assignments).size,
    moved: Math.round((1 - kept) * known.entityCount),
  };
  // The other files tell of the training, and still hold.
  const others = await Promise.all(
    names
      .filter((name) => name !== MODEL_FILE && name !== REPORT_FILE)
      .map((name) =>
        readFile(join(runPath, name)).then(
          (bytes) => [[name, bytes]],
          () => [],
        ),
      ),
  );
  const training = (earlier?.training ?? earlier) as TrainingRecord | undefined;
  const files = {
    [MODEL_FILE]: encodeForecaster({ ...saved, model }),
    [REPORT_FILE]: await stopwatch.time('report', async () => {
      const scores = training && { ...training.results, epochs: training.epochs };
      const updated = { ...saved, model };
      return renderPage(path, await forecastReport(updated, scores, options, results.newEvents));
    }),
    ...Object.fromEntries(others.flat()),
  };
  const record = {
    command: 'forecast update',
    input: path,
    options,
    results,
    training,
  };
  await stopwatch.time('writing', () => folder?.write(files, record));
  return { ...results, seconds: stopwatch.seconds };
}
