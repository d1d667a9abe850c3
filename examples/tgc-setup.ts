// What TGC's experiments share: labelled data with its true K, and a table of NMI by model.
import { join } from 'node:path';
import { getDataset, readLabels } from '@driftgraph/datasets';
import { writeSample } from '@driftgraph/runner';
import type { GridData, SummaryRow } from '@driftgraph/runner/sweep';
import { dataNames, percent, quick, saveChart } from './setup.ts';

export const PAPER_SETS: string[] = ['patent', 'school', 'dblp', 'brain', 'arxivai'];

export interface LabelledData extends GridData {
  name: string;
  labels: string;
  options: { clusters: number; scoreEmbedding: true };
}

export async function withTrueK(name: string, path: string, labels = ''): Promise<LabelledData> {
  const clusters = new Set((await readLabels(labels)).values()).size;
  return { name, path, labels, options: { clusters, scoreEmbedding: true } };
}

/** The sets that `--data` names or the usual ones, or a generated graph with `--quick`. */
export async function labelledData(folder: string, usual: string[]): Promise<LabelledData[]> {
  if (quick) {
    const out = join(folder, 'planted');
    await writeSample({ out, force: true, nodes: 120, events: 800, communities: 4, mixing: 0.3 });
    return [await withTrueK('planted', join(out, 'events.csv'), join(out, 'labels.csv'))];
  }
  const data = [];
  for (const name of dataNames(usual)) {
    const { path, labels } = await getDataset(name);
    data.push(await withTrueK(name, path, labels));
  }
  return data;
}

export const meanOf = (rows: SummaryRow[], measure: string): number =>
  rows.reduce((sum, row) => sum + row.mean[measure], 0) / rows.length;

/** Prints and charts the NMI of k-means on each model's embedding of each set. */
export async function showNmi(folder: string, title: string, summary: SummaryRow[]): Promise<void> {
  const distinct = (key: string) => [
    ...new Set(summary.map(({ position }) => String(position[key]))),
  ];
  const models = distinct('model').map((name) => ({
    name,
    rows: summary.filter(({ position }) => position.model === name),
  }));
  console.table(
    models.map(({ name, rows }) => ({
      'NMI %': name,
      ...Object.fromEntries(rows.map((row) => [row.position.data, percent(row, 'embedding.nmi')])),
      mean: (100 * meanOf(rows, 'embedding.nmi')).toFixed(1),
    })),
  );
  await saveChart(folder, 'nmi', {
    kind: 'bar',
    title,
    categories: distinct('data'),
    y: { label: 'NMI %' },
    series: models.map(({ name, rows }) => ({
      name,
      y: rows.map((row) => 100 * row.mean['embedding.nmi']),
    })),
  });
}
