import { basename } from 'node:path';
import type { EventOptions } from '@driftgraph/datasets';
import { isUnixRange } from '@driftgraph/datasets/internal';
import type { Chart, Report, Table } from '@driftgraph/report';
import type { TgcModel } from '@driftgraph/tgc';
import type { ModelSummary } from './model-summary.ts';
import type { Scores } from './score.ts';

export const REPORT_FILE = 'report.html';

/** The page about a run on the file at `path`. Only runs that write one load the package. */
export async function renderPage(path: string, report: Omit<Report, 'title'>): Promise<string> {
  const { renderReport } = await import('@driftgraph/report');
  return renderReport({ title: path === '-' ? 'Standard input' : basename(path), ...report });
}

/** Whether the times that were read are Unix seconds. */
export function hasDates(
  { start, end }: { start: number; end: number },
  { timeFormat = 'number' }: Pick<EventOptions, 'timeFormat'> = {},
): boolean {
  return timeFormat !== 'number' || isUnixRange(start, end);
}

export function scoreTables(scores: Scores | undefined): Table[] {
  if (!scores) return [];
  const names = ['acc', 'nmi', 'ami', 'ari', 'f1'] as const;
  const rows = names.map((name) => [name.toUpperCase(), scores[name].toFixed(3)]);
  const note = `${scores.windows ? 'The mean over windows. ' : ''}1 is a perfect match with the labels, which played no part in the run.`;
  return [{ title: 'Scores', note, rows }];
}

export function settingsTable(settings: object): Table {
  const isPlain = (value: unknown) => ['string', 'number', 'boolean'].includes(typeof value);
  const rows = Object.entries(settings)
    .filter(([, value]) => isPlain(value))
    .map(([name, value]) => [name, String(value)]);
  return { title: 'Settings', rows };
}

/** A chart for each term, as their scales differ. */
function lossCharts(losses: readonly Record<string, number>[]): Chart[] {
  return Object.keys(losses[0] ?? {}).map((name) => ({
    kind: 'line',
    title: `Loss: ${name}`,
    x: { label: 'Epoch' },
    y: { label: 'Mean for a sample' },
    series: [{ name, y: losses.map((epoch) => epoch[name]) }],
  }));
}

function evidenceChart(choice: NonNullable<TgcModel['choice']>): Chart {
  const { clusters, candidates, hasStructure } = choice;
  const x = candidates.map((candidate) => candidate.clusters);
  return {
    kind: 'line',
    title: 'Evidence for the number of clusters',
    note: hasStructure ? undefined : 'No split of this graph does better than chance would.',
    x: { label: 'Clusters' },
    y: { label: 'Nats saved for each tie' },
    mark: { x: clusters, label: `Chosen: ${clusters}` },
    series: [{ name: 'Evidence', x, y: candidates.map(({ score }) => score) }],
  };
}

/** The report of `cluster` and `update`. */
export function modelReport(
  model: TgcModel,
  { modularity, metrics }: ModelSummary,
  layout?: EventOptions,
): Omit<Report, 'title'> {
  const { graph, choice, settings } = model;
  return {
    subtitle: `Clustered by TGC on ${settings.backbone}`,
    figures: {
      Nodes: graph.nodeCount,
      Events: graph.eventCount,
      Clusters: model.clusterCount,
      Modularity: modularity.toFixed(3),
      ...(metrics && { NMI: metrics.nmi.toFixed(3) }),
    },
    clustering: {
      graph,
      result: model.embeddings.columns > 0 ? model : model.communities,
      dates: hasDates(graph, layout),
    },
    charts: [...(choice ? [evidenceChart(choice)] : []), ...lossCharts(model.log.losses)],
    tables: [...scoreTables(metrics), settingsTable(settings)],
  };
}
