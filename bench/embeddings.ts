// What training adds: the NMI of k-means on the start, and on the embedding with and without TGC's losses. K is given.
// Usage: npx tsx bench/embeddings.ts [SET…]
import { kmeans } from '@driftgraph/clustering';
import { htne } from '@driftgraph/htne';
import { fitTgc } from '@driftgraph/tgc';
import {
  chosenSets,
  loadLabelled,
  PLANTED_SETS,
  percent,
  printRow,
  REAL_SETS,
} from './labelled-sets.ts';

const VARIANTS = [{ epochs: 0 }, { nodeWeight: 0, batchWeight: 0 }, {}];

printRow('Set', 'Start', 'Temporal loss alone', 'TGC');
const rows: number[][] = [];
for (const name of chosenSets([...Object.keys(REAL_SETS), ...PLANTED_SETS])) {
  const { graph, classes: clusters, score } = await loadLabelled(name);
  const row: number[] = [];
  for (const variant of VARIANTS) {
    const { embeddings } = await fitTgc(graph, { backbone: htne(), clusters, ...variant });
    row.push(score((await kmeans(embeddings, { clusters })).assignments).nmi);
  }
  rows.push(row);
  printRow(name, ...row.map((nmi) => percent(nmi)));
}
printRow('Mean', ...VARIANTS.map((_, place) => percent(...rows.map((row) => row[place]))));
