import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { InputError, Stopwatch } from '@driftgraph/core';
import type { EventOptions } from '@driftgraph/datasets';
import type { CommunityTimeline, UpdateSummary } from '@driftgraph/tgc';
import { readLaterEvents } from './later-events.ts';
import { type NodeFileOptions, readLabelsFor } from './node-files.ts';
import type { RunContext } from './run-context.ts';
import { claimRunFolder, MODEL_FILE, type OutputOptions } from './run-folder.ts';
import { openTimeline } from './saved-timeline.ts';
import type { TrackUpdate } from './track-report.ts';
import { finishTrackRun, TRACK_FILES } from './track-results.ts';
import type { TrackSummary } from './track-summary.ts';

export interface TrackUpdateSummary extends TrackSummary, UpdateSummary {}

/** The known nodes whose latest community differs. */
function findMovers(before: CommunityTimeline, after: CommunityTimeline): TrackUpdate['movers'] {
  const latestOf = ({ windows }: CommunityTimeline, node: number) =>
    windows.findLast(({ assignments }) => assignments[node] >= 0)?.assignments[node];
  return before.graph.ids
    .map((id, node) => [id, latestOf(before, node) ?? '', latestOf(after, node) ?? ''])
    .filter(([, from, to]) => from !== to);
}

/** Goes on with the timeline in the folder of a track run. */
export async function updateTrack(
  runPath: string,
  path: string,
  options: EventOptions & NodeFileOptions & OutputOptions & { threads?: number },
  context: RunContext,
): Promise<TrackUpdateSummary> {
  const stopwatch = new Stopwatch();
  const inPlace = options.out === undefined;
  const folder = await claimRunFolder(
    inPlace ? { out: runPath, force: true } : options,
    TRACK_FILES,
  );
  if (!existsSync(join(runPath, MODEL_FILE))) {
    throw new InputError(
      `${runPath} holds a track run that saved no model. Run track again, and it will.`,
    );
  }
  const { timeline: before, origin } = await stopwatch.time('loading', () => openTimeline(runPath));
  const more = await stopwatch.time('reading', () =>
    readLaterEvents(path, before.graph, origin.layout, options, context),
  );
  const { onNote, onProgress, signal } = context;
  const timeline = await stopwatch.time('tracking', () =>
    before.withEvents(more, { threads: options.threads, onProgress, signal }),
  );
  const { graph } = timeline;
  const newEvents = graph.eventCount - before.graph.eventCount;
  if (more.eventCount > newEvents)
    onNote?.(`Events that the model had already, and passed over: ${more.eventCount - newEvents}.`);
  const { start } = before.windows[before.windows.length - 1];
  const late = graph.countBefore(start) - before.graph.countBefore(start);
  if (late > 0 && timeline.settings.causal)
    onNote?.(`Events in finished windows, which stay as they were: ${late}.`);
  const labels = await readLabelsFor(graph.ids, options, context);
  const movers = findMovers(before, timeline);
  const counts = {
    newEvents,
    newNodes: graph.nodeCount - before.graph.nodeCount,
    moved: movers.length,
  };
  const run = {
    path,
    options,
    origin,
    labels,
    update: { ...counts, movers },
    stopwatch,
    folder: newEvents > 0 || !inPlace ? folder : undefined,
  };
  return { ...counts, ...(await finishTrackRun(timeline, run)) };
}
