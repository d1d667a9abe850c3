import { counted } from '@driftgraph/core';
import type { Chart, Clock, Clustering, Table } from '@driftgraph/report';
import type { CommunityTimeline, UpdateSummary } from '@driftgraph/tgc';
import { loadCalendar } from '@driftgraph/tgc/internal';
import {
  clockOf,
  describeUpdate,
  type RunReport,
  scoreFindings,
  scoreTables,
  settingsTable,
} from './reports.ts';
import type { ModelOrigin } from './saved-model.ts';
import type { TrackSummary } from './track-summary.ts';

/** What an update did to a timeline. */
export interface TrackUpdate extends UpdateSummary {
  /** Each known node whose latest community differs: its id, and that community before and after. */
  readonly movers: Table['rows'];
}

export async function timelineClock(
  { graph, settings }: CommunityTimeline,
  { layout, elapsed }: ModelOrigin,
): Promise<Clock> {
  const clock = { ...clockOf(graph, layout), elapsed };
  if (settings.timeZone === undefined) return clock;
  // A zone such as `local` must be named, as the page may be read anywhere.
  const { zone } = (await loadCalendar()).inZone(0, settings.timeZone);
  return { ...clock, timeZone: zone.name };
}

function windowCharts({ byWindow, metrics }: Omit<TrackSummary, 'seconds'>): Chart[] {
  const chart = (title: string, kind: Chart['kind'], x: number[], y: number[]): Chart => ({
    kind,
    title,
    x: { label: 'Window' },
    series: [{ name: title, x, y }],
  });
  const [all, scored] = [[...byWindow.keys()], metrics?.windows ?? []];
  return [
    chart(
      'Communities in each window',
      'bar',
      all,
      byWindow.map(({ clusters }) => clusters),
    ),
    chart(
      'Changes in each window',
      'bar',
      all,
      byWindow.map(({ changes }) => changes),
    ),
    chart(
      'NMI in each window',
      'line',
      scored.map(({ window }) => window),
      scored.map(({ nmi }) => nmi),
    ),
  ].filter(({ series }) => series[0].y.length > 1);
}

export async function trackReport(
  timeline: CommunityTimeline,
  summary: Omit<TrackSummary, 'seconds'>,
  {
    origin,
    labels,
    update,
  }: { origin: ModelOrigin; labels?: Map<string, string>; update?: TrackUpdate },
): Promise<RunReport & { clustering: Clustering }> {
  const { graph, settings } = timeline;
  const { nodes, events, windows, clusters, metrics } = summary;
  const moved =
    update && `The latest community of ${counted(update.moved, 'earlier node')} changed.`;
  return {
    subtitle: `Communities through time${settings.causal ? ', each window from earlier events only' : ''}`,
    figures: { Nodes: nodes, Events: events, Windows: windows, Communities: clusters },
    findings: [
      ...(update ? [`${describeUpdate(update)} ${moved}`] : []),
      ...scoreFindings(metrics),
    ],
    clustering: {
      graph,
      result: timeline,
      labels,
      file: 'timeline.csv',
      ...(await timelineClock(timeline, origin)),
    },
    charts: windowCharts(summary),
    tables: update?.moved
      ? [
          {
            title: 'What the update changed',
            note: 'Each node’s latest community.',
            header: ['Node', 'Before', 'After'],
            rows: update.movers,
          },
        ]
      : [],
    details: { tables: [...scoreTables(metrics), settingsTable(settings)] },
  };
}
