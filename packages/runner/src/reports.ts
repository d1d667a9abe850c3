import { basename } from 'node:path';
import { counted } from '@driftgraph/core';
import { openEndedPause, perform } from '@driftgraph/core/internal';
import type { EventOptions } from '@driftgraph/datasets';
import { isUnixRange } from '@driftgraph/datasets/internal';
import type { Chart, Clock, Clustering, Report, Table } from '@driftgraph/report';
import type { Rows } from '@driftgraph/report/internal';
import type { FileContent } from '@driftgraph/store';
import type { TgcModel, UpdateSummary } from '@driftgraph/tgc';
import type { ModelSummary } from './model-summary.ts';
import type { RunContext } from './run-context.ts';
import type { Scores } from './score.ts';
import { tableInPieces } from './table-pieces.ts';

export const REPORT_FILE = 'report.html';

/** The files of `reportFiles`. */
export const REPORT_FILES: string[] = [REPORT_FILE, 'communities.csv', 'ties.csv'];

/** A run's report is titled by its input. */
export type RunReport = Omit<Report, 'title'>;

const titled = (path: string, report: RunReport): Report => ({
  title: path === '-' ? 'Standard input' : basename(path),
  ...report,
});

/** The page about a run on the file at `path`. Only runs that write one load the package. */
export async function renderPage(path: string, report: RunReport): Promise<string> {
  const { renderReport } = await import('@driftgraph/report/internal');
  return renderReport(titled(path, report));
}

/** About how often a report visits each event, which sets the pace of its progress. */
const REPORT_VISITS = 10;

/** The page, and the tables of its communities and of their ties. */
export async function reportFiles(
  path: string,
  report: RunReport & { clustering: Clustering },
  { onProgress }: RunContext = {},
): Promise<Record<string, FileContent>> {
  const { communityRows, profileCommunities, renderProfiled, tieRows } = await import(
    '@driftgraph/report/internal'
  );
  const pause = openEndedPause(
    { onProgress },
    'report',
    REPORT_VISITS * report.clustering.graph.times.length,
  );
  const profiles = await perform(profileCommunities(report.clustering), pause);
  const table = ({ header, rowCount, rowAt }: Rows) => tableInPieces(header, rowCount, rowAt);
  return {
    [REPORT_FILE]: await perform(renderProfiled(titled(path, report), profiles), pause),
    'communities.csv': table(communityRows(profiles.communities, report.clustering)),
    'ties.csv': table(tieRows(profiles.ties)),
  };
}

/** Whether the times that were read are Unix seconds. */
export function hasDates(
  { start, end }: { start: number; end: number },
  { timeFormat = 'number' }: Pick<EventOptions, 'timeFormat'> = {},
): boolean {
  return timeFormat !== 'number' || isUnixRange(start, end);
}

/** The clock that the file's times were written by. */
export function clockOf(
  span: { start: number; end: number },
  layout: Pick<EventOptions, 'timeFormat'> & { utcOffset?: number } = {},
): Clock {
  return { dates: hasDates(span, layout), timeZone: layout.utcOffset };
}

export function scoreFindings(scores: Scores | undefined): string[] {
  if (!scores) return [];
  const mean = scores.windows ? ', as a mean over windows' : '';
  return [
    `They match the labels with an NMI of ${scores.nmi.toFixed(3)}${mean}. NMI is 1 for the same grouping and near 0 for an unrelated one. The labels played no part in the search.`,
  ];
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

function levelTable({ communities }: TgcModel, { levels }: ModelSummary): Table {
  return {
    title: 'Levels',
    note: 'The saving is how much more briefly a level describes the graph than chance does, in nats for each tie. Inside is the share of the ties that lie within communities, with a pair’s repeats discounted.',
    header: ['Level', 'Communities', 'Saving', 'Inside', 'By chance'],
    rows: communities.levels.map(({ saving, inside, insideByChance }, level) => [
      level === communities.level ? `${level} (shown)` : String(level),
      ...[levels[level], saving, inside, insideByChance],
    ]),
  };
}

/** The report of `cluster`. */
export function modelReport(
  model: TgcModel,
  summary: ModelSummary,
  layout?: EventOptions,
  labels?: Map<string, string>,
): RunReport & { clustering: Clustering } {
  const { graph, settings } = model;
  const { clusters, metrics } = summary;
  return {
    subtitle: 'Communities over the whole log',
    figures: { Nodes: graph.nodeCount, Events: graph.eventCount, Communities: clusters },
    findings: scoreFindings(metrics),
    clustering: { graph, result: model, labels, file: 'clusters.csv', ...clockOf(graph, layout) },
    details: {
      charts: lossCharts(model.log.losses),
      tables: [levelTable(model, summary), ...scoreTables(metrics), settingsTable(settings)],
    },
  };
}

export const describeUpdate = ({ newEvents, newNodes }: UpdateSummary): string =>
  `This update added ${counted(newEvents, 'event')} and ${counted(newNodes, 'node')}.`;

/** The report of `update`: the whole model, and what these events changed. */
export function updateReport(
  model: TgcModel,
  summary: ModelSummary & UpdateSummary,
  layout?: EventOptions,
  labels?: Map<string, string>,
): RunReport & { clustering: Clustering } {
  const report = modelReport(model, summary, layout, labels);

  const unchanged = model.changes.length === 0 ? ' No earlier node changed community.' : '';
  return {
    ...report,
    subtitle: 'The whole model, after these events were added',
    findings: [describeUpdate(summary) + unchanged, ...(report.findings ?? [])],
  };
}
