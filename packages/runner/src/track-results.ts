import type { Stopwatch } from '@driftgraph/core';
import { encodeModelFile } from '@driftgraph/store';
import type { CommunityTimeline } from '@driftgraph/tgc';
import { loadCalendar } from '@driftgraph/tgc/internal';
import { CHANGE_COLUMNS, CHANGES_FILE, changeCells } from './change-table.ts';
import { hasDates, REPORT_FILES, reportFiles } from './reports.ts';
import { MODEL_FILE, type RunFolder } from './run-folder.ts';
import type { ModelOrigin } from './saved-model.ts';
import { timelineFileOf } from './saved-timeline.ts';
import { rounded, tableInPieces } from './table-pieces.ts';
import { type TrackUpdate, trackReport } from './track-report.ts';
import { type DateFormat, summariseTimeline, type TrackSummary } from './track-summary.ts';

const TIMELINE_FILE = 'timeline.csv';
export const TRACK_FILES: string[] = [TIMELINE_FILE, CHANGES_FILE, ...REPORT_FILES, MODEL_FILE];

function* timelineTable(
  { graph: { ids }, windows }: CommunityTimeline,
  format: DateFormat,
): Generator<string> {
  const header = [
    'window',
    'start',
    'end',
    'node',
    'cluster',
    ...(format ? ['start_date', 'end_date'] : []),
    'confidence',
  ];
  for (const [window, { start, end, assignments, confidence }] of windows.entries()) {
    const listed = assignments.map((_, node) => node).filter((node) => assignments[node] >= 0);
    const dates = format ? [format(start), format(end)] : [];
    const pieces = tableInPieces(header, listed.length, (row) => {
      const node = listed[row];
      return [
        window,
        start,
        end,
        ids[node],
        assignments[node],
        ...dates,
        rounded(confidence[node]),
      ];
    });
    // Only the first window keeps the header.
    if (window > 0) pieces.next();
    yield* pieces;
  }
}

function changeTable({ graph, windows, changes }: CommunityTimeline, format: DateFormat) {
  const header = [
    'window',
    'start',
    ...CHANGE_COLUMNS,
    ...(format ? ['start_date'] : []),
    'confidence',
  ];
  const dates = windows.map(({ start }) => (format ? [format(start)] : []));
  return tableInPieces(header, changes.length, (row) => {
    const { window, confidence } = changes[row];
    return [
      window,
      windows[window].start,
      ...changeCells(changes[row], graph.ids),
      ...dates[window],
      rounded(confidence),
    ];
  });
}

interface TrackRun {
  readonly path: string;
  readonly options: object;
  readonly origin: ModelOrigin;
  readonly labels?: Map<string, string>;
  readonly update?: TrackUpdate;
  readonly stopwatch: Stopwatch;
  readonly folder?: RunFolder;
}

/** Sums up a timeline, and writes its files if the run has a folder. */
export async function finishTrackRun(
  timeline: CommunityTimeline,
  { path, options, origin, labels, update, stopwatch, folder }: TrackRun,
): Promise<TrackSummary> {
  const calendar = hasDates(timeline.graph, origin.layout) ? await loadCalendar() : undefined;
  const format =
    calendar && ((time: number) => calendar.formatMoment(time, timeline.settings.timeZone));
  const summary = summariseTimeline(timeline, format, labels);
  if (folder) {
    const report = await stopwatch.time('report', async () =>
      reportFiles(path, await trackReport(timeline, summary, { origin, labels, update })),
    );
    const files = {
      [TIMELINE_FILE]: timelineTable(timeline, format),
      [CHANGES_FILE]: changeTable(timeline, format),
      ...report,
      [MODEL_FILE]: encodeModelFile(timelineFileOf(timeline, origin)),
    };
    const record = {
      command: 'track',
      input: path,
      options,
      results: { ...summary, seconds: stopwatch.seconds },
    };
    await stopwatch.time('writing', () => folder.write(files, record));
  }
  return { ...summary, seconds: stopwatch.seconds };
}
