import {
  checkOptions,
  InputError,
  type OptionNames,
  pickOptions,
  Stopwatch,
} from '@driftgraph/core';
import type { EventOptions } from '@driftgraph/datasets';
import type { TemporalGraph } from '@driftgraph/temporal-graph';
import { type TrackOptions, trackCommunities } from '@driftgraph/tgc';
import { monthsOf, TRACK_OPTIONS } from '@driftgraph/tgc/internal';
import { parseDuration } from './duration.ts';
import { readEventFile } from './event-file.ts';
import { readLabelsFor } from './node-files.ts';
import { FILE_OPTIONS } from './option-names.ts';
import { hasDates } from './reports.ts';
import type { RunContext } from './run-context.ts';
import { claimRunFolder, type OutputOptions } from './run-folder.ts';
import { finishTrackRun, TRACK_FILES } from './track-results.ts';
import type { TrackSummary } from './track-summary.ts';

export interface TrackRunOptions
  extends Omit<TrackOptions, 'every' | keyof RunContext>,
    EventOptions,
    OutputOptions {
  /** A number in the unit of the times, or a length such as `7d` or `1mo` where they are seconds. */
  every?: string | number;
  /** A file with one true label for each node. They only score each finished window. */
  labels?: string;
}

const TRACK_RUN_OPTIONS: OptionNames<TrackRunOptions> = {
  ...TRACK_OPTIONS,
  ...FILE_OPTIONS,
  labels: true,
};

/** Refuses windows that only dates can have, and says where bare numbers are taken for seconds. */
function checkClock(
  { start, end }: TemporalGraph,
  every: string | number | undefined,
  options: TrackRunOptions,
  { onNote }: RunContext,
): void {
  const refuse = (flag: string, remedy: string) => {
    throw new InputError(
      `The times run from ${start} to ${end} and are not dates, so ${flag} means nothing here. ${remedy}`,
    );
  };
  if (options.timeZone !== undefined) refuse('--time-zone', 'Leave it out.');
  if (every === undefined || every === Number(options.every)) return;
  if (typeof every === 'string' || every > end - start)
    refuse(String(options.every), 'Give --every a bare number in their unit.');
  onNote?.(`The times are not dates. For --every ${options.every} they are taken as seconds.`);
}

/** Tracks the communities of the events in a file, and writes the results to `out` if that is given. */
export async function runTrack(
  path: string,
  options: TrackRunOptions,
  context: RunContext = {},
): Promise<TrackSummary> {
  checkOptions('runTrack', options, TRACK_RUN_OPTIONS);
  const { onProgress, signal } = context;
  if ((options.windows === undefined) === (options.every === undefined)) {
    throw new InputError('Give either --windows, such as 12, or --every, such as 7d.');
  }
  const every =
    options.every === undefined || monthsOf(options.every)
      ? options.every
      : parseDuration(options.every);
  const stopwatch = new Stopwatch();
  const folder = await claimRunFolder(options, TRACK_FILES);
  const { graph, layout } = await stopwatch.time('reading', () =>
    readEventFile(path, options, context),
  );
  const dates = hasDates(graph, layout);
  if (!dates) checkClock(graph, every, options, context);
  const elapsed = !dates && every !== undefined && every !== Number(options.every);
  const labels = await readLabelsFor(graph.ids, options, context);

  const timeline = await stopwatch.time('tracking', () =>
    trackCommunities(graph, {
      ...pickOptions(options as TrackOptions, TRACK_OPTIONS),
      every,
      onProgress,
      signal,
    }),
  );
  const origin = { layout, elapsed };
  return finishTrackRun(timeline, { path, options, origin, labels, stopwatch, folder });
}
