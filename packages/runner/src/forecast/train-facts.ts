import { checkOptions, pickOptions, Stopwatch } from '@driftgraph/core';
import { type FactOptions, loadFacts } from '@driftgraph/datasets';
import type { DecrlCheckpoint, DecrlFit, Settings } from '@driftgraph/decrl';
import type { FileContent } from '@driftgraph/store';
import type { FactSplits } from '@driftgraph/temporal-graph';
import { advisingOnAbort, Checkpoints, identityOf } from '../checkpoints.ts';
import { parseDuration } from '../duration.ts';
import { FILE_OPTIONS } from '../option-names.ts';
import { REPORT_FILE, renderPage } from '../reports.ts';
import type { RunContext } from '../run-context.ts';
import { claimRunFolder, MODEL_FILE } from '../run-folder.ts';
import { tableInPieces } from '../table-pieces.ts';
import { type EpochSummary, NO_EPOCH_NOTE, summariseEpochs } from './epoch-summary.ts';
import type { ForecastOptions } from './options.ts';
import { forecastReport } from './report.ts';
import { encodeForecaster, timeWriter } from './saved-forecaster.ts';

const COMMAND = 'forecast train';
const RANKS_FILE = 'ranks.csv';

export interface FactsSummary
  extends EpochSummary,
    Pick<Settings, 'task' | 'preset'>,
    Pick<
      DecrlFit,
      'valid' | 'test' | 'baseline' | 'snapshots' | 'bestEpoch' | 'device' | 'calibration'
    > {
  entities: number;
  relations: number;
  facts: number;
  every?: number;
  /** By phase, and the `total`. */
  seconds: Record<string, number>;
}

/** A row for each held-out fact. The both-way protocol asks it as given, and then inverted. */
function ranksTable({ model, ranks }: DecrlFit, layout: FactOptions): FileContent {
  const { entityNames, relationNames, subjects, relations, objects, times } = model.facts;
  const { firstFact, forward, bothWay } = ranks;
  const writeTime = timeWriter(layout);
  const kinds = ['forward', 'both_way', 'both_way_inverse'];
  const header = kinds.flatMap((kind) => [`${kind}_raw`, `${kind}_filtered`]);
  return tableInPieces(
    ['subject', 'relation', 'object', 'time', ...header],
    forward.raw.length,
    (row) => [
      entityNames[subjects[firstFact + row]],
      relationNames[relations[firstFact + row]],
      entityNames[objects[firstFact + row]],
      writeTime(times[firstFact + row]),
      forward.raw[row],
      forward.filtered[row],
      ...[2 * row, 2 * row + 1].flatMap((query) => [bothWay.raw[query], bothWay.filtered[query]]),
    ],
  );
}

/** The facts as JSON and arrays. Every split has the same names. */
function snapshotSplits({ train, valid, test }: FactSplits) {
  const { entityNames, relationNames } = train;
  const columns = [train, valid, test].flatMap((facts, split) =>
    facts
      ? (['subjects', 'relations', 'objects', 'times'] as const).map((name) => [
          `${split}.${name}`,
          facts[name],
        ])
      : [],
  );
  return { meta: { entityNames, relationNames }, state: Object.fromEntries(columns) };
}

function notesOn(
  { model, bestEpoch, test, valid, baseline }: DecrlFit,
  options: ForecastOptions,
): string[] {
  const losesToCounts = valid.bothWay.filtered.mrr < baseline.valid.bothWay.filtered.mrr;
  return [
    options.every === undefined &&
      model.every !== undefined &&
      `The times are too fine to be snapshots, so each snapshot is ${model.every} long (seconds, for dates). Pass --every to choose.`,
    !test && 'There is no test file, so only validation is scored.',
    bestEpoch === 0 && NO_EPOCH_NOTE,
    losesToCounts && 'This model does worse than counting on validation.',
  ].filter((note) => note !== false);
}

/** `runForecast` for facts. */
export async function trainOnFacts(
  path: string,
  options: ForecastOptions,
  context: RunContext,
): Promise<FactsSummary> {
  const { onNote, onProgress, signal } = context;
  const stopwatch = new Stopwatch();
  const { DECRL_OPTIONS } = await import('@driftgraph/decrl/internal');
  checkOptions('runForecast', options, { ...FILE_OPTIONS, ...DECRL_OPTIONS });
  const every = options.every === undefined ? undefined : parseDuration(options.every);
  const continues = options.resume ? COMMAND : undefined;
  const folder = await claimRunFolder({ ...options, continues }, [
    MODEL_FILE,
    RANKS_FILE,
    REPORT_FILE,
  ]);
  const { splits, layout, notes } = await stopwatch.time('reading', () =>
    loadFacts(path, { ...options, signal }),
  );
  for (const note of notes) onNote?.(note);
  const { fitDecrl, resolveSettings } = await import('@driftgraph/decrl');
  const wanted = {
    ...resolveSettings(options),
    every,
    epochs: options.epochs,
    seed: options.seed ?? 0,
  };
  const identity = folder && (await identityOf(snapshotSplits(splits), wanted));
  const checkpoints =
    identity && new Checkpoints<DecrlCheckpoint['meta']>(folder, 'decrl', identity);
  const { checkpoint: resume, results: finished } =
    (await checkpoints?.find(options, context)) ?? {};
  if (finished) return finished as FactsSummary;

  const onCheckpoint = checkpoints?.write.bind(checkpoints);
  const fitting = stopwatch.time('fitting', () =>
    fitDecrl(
      splits,
      pickOptions({ ...options, every, resume, onCheckpoint, onProgress, signal }, DECRL_OPTIONS),
    ),
  );
  const fit = await advisingOnAbort(fitting, checkpoints, context);
  for (const note of notesOn(fit, options)) onNote?.(note);

  const { model, epochs, ranks: _, ...scores } = fit;
  const { facts, settings } = model;
  const results = (): FactsSummary => ({
    task: settings.task,
    preset: settings.preset,
    entities: facts.entityCount,
    relations: facts.relationCount,
    facts: facts.factCount,
    every: model.every,
    ...scores,
    ...summariseEpochs(epochs),
    seconds: stopwatch.seconds,
  });
  if (folder) {
    const files = {
      [MODEL_FILE]: encodeForecaster({ model, layout }),
      [RANKS_FILE]: ranksTable(fit, layout),
      [REPORT_FILE]: await stopwatch.time('report', async () =>
        renderPage(path, await forecastReport({ model, layout }, fit, options)),
      ),
    };
    const record = {
      command: COMMAND,
      input: path,
      options,
      identity,
      settings,
      results: results(),
      epochs,
    };
    await stopwatch.time('writing', () => folder.write(files, record));
  }
  return results();
}
