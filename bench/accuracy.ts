// AMI with no options, at the best level and without an embedding, NMI with K given, and calibration.
// Usage: npx tsx bench/accuracy.ts [SET…]
import { type Communities, findCommunities } from '@driftgraph/clustering';
import { htne } from '@driftgraph/htne';
import { fitTgc } from '@driftgraph/tgc';
import { greatest, rollup, sum } from 'd3-array';
import {
  chosenSets,
  type LabelledSet,
  loadLabelled,
  PLANTED_SETS,
  percent,
  printRow,
  REAL_SETS,
} from './labelled-sets.ts';

const SEEDS = [0, 1, 2];

/** The expected calibration error, in ten bins. A node is right if it has its cluster's commonest class. */
function calibrationError(
  { graph: { ids }, labels }: LabelledSet,
  { assignments, confidence }: Communities,
): number {
  const nodes = [...ids.keys()].filter((node) => labels.has(ids[node]));
  const classOf = (node: number) => labels.get(ids[node]);
  const commonest = (group: number[]) =>
    greatest(
      rollup(group, (same) => same.length, classOf),
      ([, count]) => count,
    )?.[0];
  const meant = rollup(nodes, commonest, (node) => assignments[node]);
  const gapOf = (bin: number[]) =>
    Math.abs(
      sum(bin, (node) => confidence[node] - +(meant.get(assignments[node]) === classOf(node))),
    );
  return (
    sum(rollup(nodes, gapOf, (node) => Math.min(9, Math.floor(10 * confidence[node]))).values()) /
    nodes.length
  );
}

printRow(
  'Set',
  'Clusters',
  'AMI',
  'Best level',
  'No backbone',
  'NMI, K given',
  'Calibration error',
);
for (const name of chosenSets([...Object.keys(REAL_SETS), ...PLANTED_SETS])) {
  const set = await loadLabelled(name);
  const { graph, classes, score } = set;
  const rows: number[][] = [];
  for (const seed of SEEDS) {
    // Training does not change the communities.
    const fit = async (clusters: number | 'auto') =>
      (await fitTgc(graph, { backbone: htne(), epochs: 0, clusters, seed })).communities;
    const found = await fit('auto');
    rows.push([
      found.clusterCount,
      score(found.assignments).ami,
      Math.max(...found.levels.map(({ assignments }) => score(assignments).ami)),
      score((await findCommunities(graph, { seed })).assignments).ami,
      score((await fit(classes)).assignments).nmi,
      calibrationError(set, found),
    ]);
  }
  const column = (place: number) => rows.map((row) => row[place]);
  printRow(
    `${name} (${classes})`,
    column(0).join(', '),
    ...[1, 2, 3, 4, 5].map((place) => percent(...column(place))),
  );
}
