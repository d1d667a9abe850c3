import type { Chart, Report } from '@driftgraph/report';
import type { CommunityTimeline } from '@driftgraph/tgc';
import { scoreTables } from './reports.ts';
import type { TrackSummary } from './track-summary.ts';

function windowChart(title: string, x: number[], y: number[]): Chart {
  return { kind: 'line', title, x: { label: 'Window' }, series: [{ name: title, x, y }] };
}

export function trackReport(
  timeline: CommunityTimeline,
  summary: Omit<TrackSummary, 'seconds'>,
): Omit<Report, 'title'> {
  const { graph } = timeline;
  const { causal } = timeline.settings;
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
