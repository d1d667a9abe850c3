import { counted } from '@driftgraph/core';
import type { DecrlFit } from '@driftgraph/decrl';
import type { ForecasterFit } from '@driftgraph/forecast';
import type { Chart, Table } from '@driftgraph/report';
import { clockOf, type RunReport, settingsTable } from '../reports.ts';
import { latestBlocs } from './blocs.ts';
import { outlookOf } from './outlook.ts';
import type { ForecasterOptions, SavedForecaster } from './saved-forecaster.ts';

type Scored = 'valid' | 'test' | 'baseline' | 'calibration' | 'epochs' | 'bestEpoch';
/** What training measured. `run.json` keeps it, for the reports of later updates. */
export type Training = Pick<DecrlFit, Scored> | Pick<ForecasterFit, Scored>;
type Ranks = ForecasterFit['valid'];

const PROTOCOLS = { bothWay: 'Both-way', forward: 'Forward' } as const;

/** By the name of the protocol, the headline one first. A log has only that one. */
function protocolsOf(scores: Training['valid']): [string, Ranks][] {
  if (!('bothWay' in scores)) return [['Both-way, filtered', scores]];
  return (['bothWay', 'forward'] as const).flatMap((protocol) =>
    (['filtered', 'raw'] as const).map((filter): [string, Ranks] => [
      `${PROTOCOLS[protocol]}, ${filter}`,
      scores[protocol][filter],
    ]),
  );
}

function scoresOf({ test, valid, baseline }: Training) {
  const [model, counting] = [test ?? valid, baseline.test ?? baseline.valid].map(protocolsOf);
  return { period: test ? 'test' : 'validation', model, counting };
}

function rankingTable(training: Training): Table {
  const { period, model, counting } = scoresOf(training);
  const row = (by: string, [protocol, { mrr, hits1, hits3, hits10 }]: [string, Ranks]) => [
    protocol,
    by,
    ...[mrr, hits1, hits3, hits10].map((score) => score.toFixed(3)),
  ];
  return {
    title: `Scores on the ${period} period`,
    note: 'Hits@3 is the share of right answers among the first three. Both-way asks each event from both of its ends, and filtered does not count other right answers as ahead.',
    header: ['Protocol', 'By', 'MRR', 'Hits@1', 'Hits@3', 'Hits@10'],
    rows: model.flatMap((scores, at) => [row('Model', scores), row('Counting', counting[at])]),
  };
}

function verdict(training: Training): string {
  const { period, ...scores } = scoresOf(training);
  const [[, model], [, counting]] = [scores.model[0], scores.counting[0]];
  const [own, counts] = [model, counting].map(({ mrr }) => mrr.toFixed(3));
  const percent = ({ hits1 }: Ranks) => `${Math.round(100 * hits1)}%`;
  const outcome = own > counts ? 'beats' : own < counts ? 'does worse than' : 'does no better than';
  return `The forecaster ${outcome} counting. Counting expects what has happened most often and most lately. On the ${period} period, which training did not learn from, the forecaster’s first answer is right ${percent(model)} of the time, and counting’s ${percent(counting)}. Their MRR, the mean of 1 over the right answer’s rank, is ${own} and ${counts}.`;
}

function trainingCharts({ epochs, bestEpoch, calibration }: Training): Chart[] {
  const byEpoch = (title: string, y: number[]): Chart => ({
    kind: 'line',
    title,
    x: { label: 'Epoch' },
    mark: bestEpoch > 0 ? { x: bestEpoch, label: 'Kept' } : undefined,
    series: [{ name: title, y }],
  });
  const bins = calibration?.bins.filter(({ forecasts }) => forecasts > 0) ?? [];
  const x = bins.map(({ chance }) => chance);
  return [
    byEpoch(
      'Loss',
      epochs.map(({ loss }) => loss),
    ),
    byEpoch(
      'Validation MRR',
      epochs.map(({ validMrr }) => validMrr),
    ),
    {
      kind: 'line',
      title: 'Do the chances hold?',
      note: 'Of the forecasts that were given each chance, the share that came true.',
      x: { label: 'Chance given' },
      series: [
        { name: 'Came true', x, y: bins.map(({ happened }) => happened) },
        { name: 'Perfect', x, y: x },
      ],
    },
  ];
}

/**
 * The report of `forecast train`, or of an update that added `added` facts. Where there are blocs,
 * its nodes are the entities and its events the facts.
 */
export async function forecastReport(
  { model, layout }: SavedForecaster,
  training: Training | undefined,
  options: ForecasterOptions,
  added?: number,
): Promise<RunReport> {
  const { facts } = model;
  const { entityNames: ids, subjects: sources, objects: targets, times } = facts;
  const settings = 'settings' in model ? model.settings : undefined;
  const clock = clockOf({ start: times[0], end: times[times.length - 1] }, layout);
  const blocs = await latestBlocs(model, options);
  const graph = { ids, sources, targets, times, directed: true };
  const recent = added || Math.ceil(facts.factCount / 10);
  return {
    subtitle: settings
      ? `A forecaster for the ${settings.task} task${blocs ? ', with its last blocs as communities' : ''}`
      : 'A forecaster of who meets whom next',
    figures: settings
      ? { Entities: facts.entityCount, Relations: facts.relationCount, Facts: facts.factCount }
      : { Nodes: facts.entityCount, Events: facts.factCount },
    findings: [
      added !== undefined &&
        `This update added ${counted(added, settings ? 'fact' : 'event')}. The forecasts follow them, and any scores are those of the training.`,
      training && verdict(training),
    ].filter((finding) => typeof finding === 'string'),
    forecast: await outlookOf(model, recent, clock, options),
    clustering: blocs && { graph, result: blocs, ...clock },
    details: {
      charts: training && trainingCharts(training),
      tables: [training && rankingTable(training), settings && settingsTable(settings)].filter(
        (table) => table !== undefined,
      ),
    },
  };
}
