import { rowOf } from '@driftgraph/core';
import type { FactOptions } from '@driftgraph/datasets';
import type { DecrlFit, DecrlModel } from '@driftgraph/decrl';
import type { Chart, Communities, Report, Table } from '@driftgraph/report';
import { hasDates, settingsTable } from '../reports.ts';
import type { ForecastOptions } from './train.ts';

const PROTOCOLS = { bothWay: 'Both-way', forward: 'Forward' } as const;

/** Each entity's likeliest bloc in the last snapshot. */
async function latestBlocs(model: DecrlModel, options: ForecastOptions) {
  if (model.settings.without.includes('decrl')) return undefined;
  const { device, threads } = options;
  const entities = model.facts.entityNames;
  const result = {
    assignments: new Int32Array(entities.length),
    confidence: new Float32Array(entities.length),
    embeddings: (await model.embeddings({ device, threads })).entities,
  } satisfies Communities;
  for await (const last of model.memberships({ device, threads, entities, snapshots: 1 })) {
    last.entities.forEach((entity, row) => {
      const shares = rowOf(last.memberships, row);
      result.confidence[entity] = Math.max(...shares);
      result.assignments[entity] = Math.max(0, shares.indexOf(result.confidence[entity]));
    });
  }
  return result;
}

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

function trainingCharts({ epochs, bestEpoch, baseline }: DecrlFit): Chart[] {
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
      series: [
        { name: 'Model', y: epochs.map(({ validMrr }) => validMrr) },
        { name: 'Counting', y: epochs.map(() => baseline.valid.bothWay.filtered.mrr) },
      ],
    },
  ];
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
  const result = await latestBlocs(model, options);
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
