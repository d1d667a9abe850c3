import { existsSync } from 'node:fs';
import { readEvents, readLabels } from '@driftgraph/datasets';
import { type ClusteringScores, scoreClustering } from '@driftgraph/eval';
import type { TemporalGraph } from '@driftgraph/temporal-graph';
import { mean } from 'd3-array';
import { dataPath } from './harness.ts';

/** The real sets with labels, and each one's file of events. */
export const REAL_SETS: Record<string, string> = {
  patent: 'patent.txt',
  school: 'school.txt.gz',
  dblp: 'dblp.txt.gz',
  brain: 'brain.txt.gz',
  'email-eu-core': 'email-eu-core.txt.gz',
  workplace2013: 'workplace_contacts1.dat',
  'ncaa-men': 'events.csv.gz',
  'vis-citations': 'events.csv.gz',
  'travian-messages': 'events.csv.gz',
  arxivai: 'arxivai.txt.gz',
  primaryschool: 'primaryschool.csv.gz',
  workplace2015: 'workplace_contacts2.dat',
  'football-nations': 'events.csv.gz',
};
export const PLANTED_SETS: string[] = [
  'lfr',
  'lfr-uneven',
  'stray-pairs',
  'repeated-ties',
  'lfr-faint',
  'fifty',
].map((name) => `planted/${name}`);

export const eventsPath = (name: string): string =>
  dataPath(name, REAL_SETS[name] ?? 'events.csv.gz');

export interface LabelledSet {
  readonly graph: TemporalGraph;
  readonly labels: Map<string, string>;
  readonly classes: number;
  /** Over the nodes that have a label. */
  score(assignments: Int32Array, ids?: readonly string[]): ClusteringScores;
}

export async function readLabelled(events: string, labelFile: string): Promise<LabelledSet> {
  const [graph, labels] = [await readEvents(events), await readLabels(labelFile)];
  const classes = new Set(graph.ids.filter((id) => labels.has(id)).map((id) => labels.get(id)))
    .size;
  const score = (assignments: Int32Array, ids = graph.ids) => {
    const nodes = [...ids.keys()].filter((node) => labels.has(ids[node]));
    return scoreClustering(
      nodes.map((node) => labels.get(ids[node]) ?? ''),
      nodes.map((node) => assignments[node]),
    );
  };
  return { graph, labels, classes, score };
}

export function loadLabelled(name: string): Promise<LabelledSet> {
  const [labels] = ['labels.csv', 'node2label.txt']
    .map((file) => dataPath(name, file))
    .filter(existsSync);
  return readLabelled(eventsPath(name), labels);
}

export const percent = (...shares: number[]): string =>
  (100 * (mean(shares) ?? Number.NaN)).toFixed(1);

export const printRow = (...cells: (string | number)[]): void =>
  console.log(`| ${cells.join(' | ')} |`);

/** The sets that the arguments name, or the usual ones. */
export const chosenSets = (usual: string[]): string[] =>
  process.argv.length > 2 ? process.argv.slice(2) : usual;
