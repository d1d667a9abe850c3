import { InputError, Stopwatch } from '@driftgraph/core';
import type { EventOptions } from '@driftgraph/datasets';
import type { TemporalGraph } from '@driftgraph/temporal-graph';
import { type CommunityTimeline, type TrackOptions, trackCommunities } from '@driftgraph/tgc';
import { parseDuration } from './duration.ts';
import { readEventFile } from './event-file.ts';
import { readLabelsFor } from './node-files.ts';
import { hasDates, renderPage } from './reports.ts';
import type { RunContext } from './run-context.ts';
import { claimRunFolder, type OutputOptions } from './run-folder.ts';
import { type Scores, scoreTimeline } from './score.ts';
import { TRACK_FILES, trackFiles, trackReport } from './track-results.ts';

export interface TrackRunOptions
  extends Omit<TrackOptions, 'every' | keyof RunContext>,
    EventOptions,
    OutputOptions {
  /** A number in the unit of the times, or a length such as `7d` where they are seconds. */
  every?: string | number;
  /** A file with one true label for each node. They only score each finished window. */
  labels?: string;
}

export interface TrackSummary {
  nodes: number;
  events: number;
  windows: number;
  /** The number of ids, over all windows. */
  clusters: number;
  /** The rows of `changes.csv`: the sum of the next five. */
  changes: number;
  births: number;
  deaths: number;
  merges: number;
  splits: number;
  moves: number;
  /** Whether times are Unix seconds. */
  dates: boolean;
  byWindow: { start: number; end: number; events: number; clusters: number; changes: number }[];
  metrics?: Scores;
  seconds: Record<string, number>;
}

function summarise(graph: TemporalGraph, { windows, changes, clusterCount }: CommunityTimeline) {
  const byWindow = windows.map(({ start, end, eventCount, assignments }) => {
    const ids = new Set(assignments);
    ids.delete(-1);
    return { start, end, events: eventCount, clusters: ids.size, changes: 0 };
  });
  const counts = { births: 0, deaths: 0, merges: 0, splits: 0, moves: 0 };
  for (const { kind, window } of changes) {
    counts[`${kind}s`]++;
    byWindow[window].changes++;
  }
  return {
    nodes: graph.nodeCount,
    events: graph.eventCount,
    windows: windows.length,
    clusters: clusterCount,
    changes: changes.length,
    ...counts,
    byWindow,
  };
}

function scoreWindows(
  { ids }: TemporalGraph,
  { windows }: CommunityTimeline,
  labels: Map<string, string>,
) {
  const labellings = windows.map(({ assignments }) => {
    const rows = ids.map((id, node) => [id, assignments[node]] as const);
    return new Map(rows.filter(([, cluster]) => cluster >= 0));
  });
  return scoreTimeline(labellings, labels);
}

/** Tracks the communities of the events in a file, and writes the results to `out` if that is given. */
export async function runTrack(
  path: string,
  options: TrackRunOptions,
  context: RunContext = {},
): Promise<TrackSummary> {
  const { onNote, onProgress, signal } = context;
  if ((options.windows === undefined) === (options.every === undefined)) {
    throw new InputError('Give either --windows, such as 12, or --every, such as 7d.');
  }
  const every = options.every === undefined ? undefined : parseDuration(options.every);
  const stopwatch = new Stopwatch();
  const folder = await claimRunFolder(options, TRACK_FILES);
  const { graph, layout } = await stopwatch.time('reading', () =>
    readEventFile(path, options, context),
  );
  const dates = hasDates(graph, layout);
  if (!dates && every !== undefined && every !== Number(options.every)) {
    if (every > graph.end - graph.start) {
      throw new InputError(
        `The times run from ${graph.start} to ${graph.end} and are not dates, so ${options.every} means nothing here. Give --every a bare number in their unit.`,
      );
    }
    onNote?.(`The times are not dates. For --every ${options.every} they are taken as seconds.`);
  }
  const labels = await readLabelsFor(graph.ids, options, context);

  const timeline = await stopwatch.time('tracking', () =>
    trackCommunities(graph, { ...options, every, onProgress, signal }),
  );
  const metrics = labels && scoreWindows(graph, timeline, labels);
  const summary = { ...summarise(graph, timeline), dates, metrics };
  if (folder) {
    const page = await stopwatch.time('report', () =>
      renderPage(path, trackReport(graph, timeline, summary, options)),
    );
    const results = { ...summary, seconds: stopwatch.seconds };
    const record = { command: 'track', input: path, options, results };
    await stopwatch.time('writing', () => folder.write(trackFiles(graph, timeline, page), record));
  }
  return { ...summary, seconds: stopwatch.seconds };
}
