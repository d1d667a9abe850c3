import type { FactOptions } from '@driftgraph/datasets';
import type { DecrlFit } from '@driftgraph/decrl';
import type { ForecasterFit } from '@driftgraph/forecast';
import type { Chart, Report, Table } from '@driftgraph/report';
import { hasDates, settingsTable } from '../reports.ts';
import { latestBlocs } from './blocs.ts';
import type { ForecastOptions } from './options.ts';

const PROTOCOLS = { bothWay: 'Both-way', forward: 'Forward' } as const;

function rankingTable({ test, valid, baseline }: DecrlFit): Table {
  const sources = { Model: test ?? valid, Counting: baseline.test ?? baseline.valid };
  const rows = (['bothWay', 'forward'] as const).flatMap((protocol) =>
    (['filtered', 'raw'] as const).flatMap((filter) =>
      Object.entries(sources).map(([source, scores]) => {
        const { mrr, hits1, hits3, hits10 } = scores[protocol][filter];
        const figures = [mrr, hits1, hits3, hits10].map((score) => score.toFixed(3));
        return [`${PROTOCOLS[protocol]}, ${filter}`, source, ...figures];
      }),
    ),
  );
  return {
    title: test ? 'Scores on the test period' : 'Scores on the validation period',
    note: 'Counting ranks answers by how often and how lately they came before. 1 is perfect.',
    header: ['Protocol', '', 'MRR', 'Hits@1', 'Hits@3', 'Hits@10'],
    rows,
  };
}

function trainingCharts({ epochs, bestEpoch }: Pick<DecrlFit, 'epochs' | 'bestEpoch'>): Chart[] {
  const shared = {
    kind: 'line',
    x: { label: 'Epoch' },
    mark: bestEpoch > 0 ? { x: bestEpoch, label: 'Kept' } : undefined,
  } as const;
  return [
    { ...shared, title: 'Loss', series: [{ name: 'Loss', y: epochs.map(({ loss }) => loss) }] },
    {
      ...shared,
      title: 'Validation MRR',
      series: [{ name: 'Model', y: epochs.map(({ validMrr }) => validMrr) }],
    },
  ];
}

/** The report of `forecast train` on a log of events. */
export async function logReport(fit: ForecasterFit): Promise<Omit<Report, 'title'>> {
  const { model, valid, test = valid, baseline } = fit;
  const likeliest = await model.predict();
  return {
    subtitle: 'A forecaster of who meets whom next',
    figures: {
      Nodes: model.facts.entityCount,
      Events: model.facts.factCount,
      MRR: test.mrr.toFixed(3),
      'By counting': (baseline.test ?? baseline.valid).mrr.toFixed(3),
    },
    charts: trainingCharts(fit),
    tables: [
      {
        title: 'The likeliest events of the next period',
        header: ['Source', 'Target', 'Chance', 'Times seen'],
        rows: likeliest.map(({ subject, object, chance, occurrences }) => [
          subject,
          object,
          chance.toFixed(2),
          occurrences,
        ]),
      },
    ],
  };
}

/** The report of `forecast train`. Its nodes are the entities, and its events the facts. */
export async function forecastReport(
  fit: DecrlFit,
  layout: FactOptions,
  options: ForecastOptions,
): Promise<Omit<Report, 'title'>> {
  const { model, test, valid, baseline } = fit;
  const { facts, settings } = model;
  const { entityNames: ids, subjects: sources, objects: targets, times } = facts;
  const blocs = await latestBlocs(model, options);
  const result = blocs && { ...blocs, embeddings: (await model.embeddings(options)).entities };
  const dates = hasDates({ start: times[0], end: times[times.length - 1] }, layout);
  return {
    subtitle: `A forecaster for the ${settings.task} task${result ? ', and its last blocs' : ''}`,
    figures: {
      Entities: facts.entityCount,
      Relations: facts.relationCount,
      Facts: facts.factCount,
      'Both-way filtered MRR': (test ?? valid).bothWay.filtered.mrr.toFixed(3),
      'By counting': (baseline.test ?? baseline.valid).bothWay.filtered.mrr.toFixed(3),
    },
    clustering: result && { graph: { ids, sources, targets, times }, result, dates },
    charts: trainingCharts(fit),
    tables: [rankingTable(fit), settingsTable(settings)],
  };
}
