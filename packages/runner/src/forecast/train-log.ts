import { checkOptions, InputError, pickOptions, Stopwatch } from '@driftgraph/core';
import type { ForecasterFit } from '@driftgraph/forecast';
import { parseDuration } from '../duration.ts';
import { readEventFile } from '../event-file.ts';
import { FILE_OPTIONS } from '../option-names.ts';
import { REPORT_FILE, renderPage } from '../reports.ts';
import type { RunContext } from '../run-context.ts';
import { claimRunFolder, MODEL_FILE } from '../run-folder.ts';
import { type EpochSummary, NO_EPOCH_NOTE, summariseEpochs } from './epoch-summary.ts';
import type { ForecastOptions } from './options.ts';
import { forecastReport } from './report.ts';
import { encodeForecaster } from './saved-forecaster.ts';

export interface LogSummary extends EpochSummary, Omit<ForecasterFit, 'model' | 'epochs'> {
  nodes: number;
  events: number;
  /** The length of the periods that forecasts look ahead by. */
  every: number;
  /** By phase, and the `total`. */
  seconds: Record<string, number>;
}

const FOR_FACTS = [
  'preset',
  'dimensions',
  'clusters',
  'window',
  'layers',
  'fusion',
  'smoothness',
  'without',
  'batchSize',
  'resume',
] as const;

/** `runForecast` for a log of events. */
export async function trainOnLog(
  path: string,
  options: ForecastOptions,
  context: RunContext,
): Promise<LogSummary> {
  const { onProgress, signal } = context;
  const unused = FOR_FACTS.find((name) => options[name] !== undefined);
  if (unused) {
    throw new InputError(
      `${path} is a log of events, and ${unused} is only for facts. Leave it out, or name a subject, a relation, an object and a time with --columns.`,
    );
  }
  const stopwatch = new Stopwatch();
  const { FORECASTER_OPTIONS } = await import('@driftgraph/forecast/internal');
  const names = { ...FILE_OPTIONS, ...FORECASTER_OPTIONS, device: true, checkpointSeconds: true };
  checkOptions<object>('runForecast', options, names);
  const every = options.every === undefined ? undefined : parseDuration(options.every);
  const folder = await claimRunFolder(options, [MODEL_FILE, REPORT_FILE]);
  const { graph, layout } = await stopwatch.time('reading', () =>
    readEventFile(path, options, context),
  );
  const { fitForecaster } = await import('@driftgraph/forecast');
  const fit = await stopwatch.time('fitting', () =>
    fitForecaster(
      graph,
      pickOptions({ ...options, every, onProgress, signal }, FORECASTER_OPTIONS),
    ),
  );
  const { model, epochs, ...scores } = fit;
  if (fit.bestEpoch === 0) {
    context.onNote?.(NO_EPOCH_NOTE);
  }
  const results = (): LogSummary => ({
    nodes: graph.nodeCount,
    events: graph.eventCount,
    every: model.log?.period as number,
    ...scores,
    ...summariseEpochs(epochs),
    seconds: stopwatch.seconds,
  });
  if (folder) {
    const files = {
      [MODEL_FILE]: encodeForecaster({ model, layout }),
      [REPORT_FILE]: await stopwatch.time('report', async () =>
        renderPage(path, await forecastReport({ model, layout }, fit, options)),
      ),
    };
    const record = { command: 'forecast train', input: path, options, results: results(), epochs };
    await stopwatch.time('writing', () => folder.write(files, record));
  }
  return results();
}
