// The accuracy of the start and the grouping without any training, as docs/starts.md reports it.
// Usage: npx tsx bench/starts.ts [SET…]
import { chooseClusterCount, groupNodes } from '@driftgraph/clustering';
import { readEvents, readLabels } from '@driftgraph/datasets';
import { startingEmbedding } from '@driftgraph/embed';
import { scoreClustering } from '@driftgraph/eval';
import { dataPath } from './harness.ts';

const FILES: Record<string, string> = {
  patent: 'patent.txt',
  school: 'school.txt.gz',
  dblp: 'dblp.txt.gz',
  brain: 'brain.txt.gz',
  arxivai: 'arxivai.txt.gz',
  'email-eu-core': 'email-eu-core.txt.gz',
  primaryschool: 'primaryschool.csv.gz',
  workplace2013: 'workplace_contacts1.dat',
  workplace2015: 'workplace_contacts2.dat',
};
const SEEDS = [0, 1, 2, 3, 4];

const percent = (share: number) => (100 * share).toFixed(1);
const mean = (shares: number[]) => percent(shares.reduce((a, b) => a + b) / shares.length);

console.log('Set | ACC | NMI | NMI range | ARI | F1 | Found K | Its NMI | Right: sure, unsure');
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(FILES)) {
  const graph = await readEvents(dataPath(name, FILES[name]));
  const labels = await readLabels(dataPath(name, 'node2label.txt'));
  const labelled = [...graph.ids.keys()].filter((node) => labels.has(graph.ids[node]));
  const truth = graph.ids.map((id) => labels.get(id) ?? '');
  const clusters = new Set(labelled.map((node) => truth[node])).size;
  const score = (assignments: Int32Array) =>
    scoreClustering(
      labelled.map((node) => truth[node]),
      labelled.map((node) => assignments[node]),
    );

  /** The share of `nodes` that have the commonest class of their cluster. */
  const rightAmong = (nodes: number[], assignments: Int32Array) => {
    const counts = Array.from({ length: clusters }, () => new Map<string, number>());
    for (const node of labelled) {
      const classes = counts[assignments[node]];
      classes.set(truth[node], (classes.get(truth[node]) ?? 0) + 1);
    }
    const commonest = counts.map((classes) => [...classes].sort((a, b) => b[1] - a[1])[0]?.[0]);
    return (
      nodes.filter((node) => truth[node] === commonest[assignments[node]]).length / nodes.length
    );
  };

  const runs: Record<string, number>[] = [];
  for (const seed of SEEDS) {
    const start = await startingEmbedding(graph, { seed });
    const { assignments, confidence } = await groupNodes(start, graph, { clusters, seed });
    const found = (await chooseClusterCount(start, graph, { seed })).clusters;
    const automatic = await groupNodes(start, graph, { clusters: found, seed });
    const unsure = labelled.toSorted((a, b) => confidence[b] - confidence[a]);
    const sure = unsure.splice(0, unsure.length / 2);
    runs.push({
      ...score(assignments),
      found,
      foundNmi: score(automatic.assignments).nmi,
      sure: rightAmong(sure, assignments),
      unsure: rightAmong(unsure, assignments),
    });
  }
  const all = (key: string) => runs.map((run) => run[key]);
  const cells = [
    mean(all('acc')),
    mean(all('nmi')),
    `${percent(Math.min(...all('nmi')))} to ${percent(Math.max(...all('nmi')))}`,
    mean(all('ari')),
    mean(all('f1')),
    all('found').join(', '),
    mean(all('foundNmi')),
    `${mean(all('sure'))}, ${mean(all('unsure'))}`,
  ];
  console.log([`${name} (${clusters})`, ...cells].join(' | '));
}
