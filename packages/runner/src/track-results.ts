import type { Chart, Report } from '@driftgraph/report';
import type { FileContent } from '@driftgraph/store';
import type { TemporalGraph } from '@driftgraph/temporal-graph';
import type { CommunityTimeline } from '@driftgraph/tgc';
import { REPORT_FILE, scoreTables } from './reports.ts';
import { tableInPieces } from './table-pieces.ts';
import type { TrackRunOptions, TrackSummary } from './track.ts';

const TIMELINE_FILE = 'timeline.csv';
const CHANGES_FILE = 'changes.csv';
export const TRACK_FILES: string[] = [TIMELINE_FILE, CHANGES_FILE, REPORT_FILE];

function* timelineTable({ ids }: TemporalGraph, { windows }: CommunityTimeline): Generator<string> {
  for (const [window, { start, end, assignments }] of windows.entries()) {
    const listed = assignments.map((_, node) => node).filter((node) => assignments[node] >= 0);
    const pieces = tableInPieces(
      ['window', 'start', 'end', 'node', 'cluster'],
      listed.length,
      (row) => [window, start, end, ids[listed[row]], assignments[listed[row]]],
    );
    // Only the first window keeps the header.
    if (window > 0) pieces.next();
    yield* pieces;
  }
}

function changeTable({ ids }: TemporalGraph, { windows, changes }: CommunityTimeline) {
  const header = ['window', 'start', 'change', 'node', 'from', 'to', 'size'];
  return tableInPieces(header, changes.length, (row) => {
    const { window, kind, node, from, to, size } = changes[row];
    const id = node === undefined ? '' : ids[node];
    return [window, windows[window].start, kind, id, from.join(' '), to.join(' '), size];
  });
}

export function trackFiles(
  graph: TemporalGraph,
  timeline: CommunityTimeline,
  page: string,
): Record<string, FileContent> {
  return {
    [TIMELINE_FILE]: timelineTable(graph, timeline),
    [CHANGES_FILE]: changeTable(graph, timeline),
    [REPORT_FILE]: page,
  };
}

function windowChart(title: string, x: number[], y: number[]): Chart {
  return { kind: 'line', title, x: { label: 'Window' }, series: [{ name: title, x, y }] };
}

export function trackReport(
  graph: TemporalGraph,
  timeline: CommunityTimeline,
  summary: Omit<TrackSummary, 'seconds'>,
  { causal }: TrackRunOptions,
): Omit<Report, 'title'> {
  const { byWindow, metrics, dates } = summary;
  const scored = metrics?.windows ?? [];
  const charts = [
    windowChart(
      'Clusters in each window',
      [...byWindow.keys()],
      byWindow.map(({ clusters }) => clusters),
    ),
    windowChart(
      'Changes in each window',
      [...byWindow.keys()],
      byWindow.map(({ changes }) => changes),
    ),
    windowChart(
      'NMI in each window',
      scored.map(({ window }) => window),
      scored.map(({ nmi }) => nmi),
    ),
  ];
  return {
    subtitle: `Communities through time${causal ? ', each window from earlier events only' : ''}`,
    figures: {
      Nodes: summary.nodes,
      Events: summary.events,
      Windows: summary.windows,
      Clusters: summary.clusters,
      Merges: summary.merges,
      Splits: summary.splits,
      Moves: summary.moves,
    },
    clustering: { graph, result: timeline, dates },
    charts: charts.filter(({ series }) => series[0].y.length > 1),
    tables: scoreTables(metrics),
  };
}
