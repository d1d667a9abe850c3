// TGC beside node2vec + k-means and Louvain, on contact and e-mail logs that the paper does not use.
import { join } from 'node:path';
import { kmeans } from '@driftgraph/clustering';
import { Random } from '@driftgraph/core';
import { readEvents, readLabels } from '@driftgraph/datasets';
import { node2vec } from '@driftgraph/embed';
import { scoreClustering } from '@driftgraph/eval';
import { htne } from '@driftgraph/htne';
import { staticGraph, type TemporalGraph, type Weighting } from '@driftgraph/temporal-graph';
import { fitTgc } from '@driftgraph/tgc';
import { UndirectedGraph } from 'graphology';
import louvainModule from 'graphology-communities-louvain';
import { dataNames, folderFor, quick, seedsOr, threads } from './setup.ts';
import { labelledData, withTrueK } from './tgc-setup.ts';

/** Within DRIFTGRAPH_DATA, each beside a node2label.txt. */
const FILES: Record<string, string> = {
  'email-eu-core': 'email-eu-core.txt.gz',
  primaryschool: 'primaryschool.csv.gz',
  workplace2013: 'workplace_contacts1.dat',
  workplace2015: 'workplace_contacts2.dat',
};

// The package is CommonJS, but its types describe an ES module.
const louvain = louvainModule as unknown as typeof louvainModule.default;

function louvainOf(graph: TemporalGraph, weighting: Weighting, seed: number): number[] {
  const { offsets, neighbours, weights } = staticGraph(graph, weighting);
  const pairs = new UndirectedGraph();
  for (let node = 0; node < graph.nodeCount; node++) {
    pairs.addNode(node);
    for (
      let entry = offsets[node];
      entry < offsets[node + 1] && neighbours[entry] < node;
      entry++
    ) {
      pairs.addEdge(node, neighbours[entry], { weight: weights[entry] });
    }
  }
  const random = new Random(seed);
  const communities = louvain(pairs, { rng: () => random.next() });
  return graph.ids.map((_, node) => communities[node]);
}

type Method = (
  graph: TemporalGraph,
  run: { clusters: number; seed: number; threads?: number },
) => Promise<ArrayLike<number>>;
const METHODS: Record<string, Method> = {
  TGC: async (graph, run) => (await fitTgc(graph, { ...run, backbone: htne() })).assignments,
  'TGC, K found': async (graph, run) =>
    (await fitTgc(graph, { ...run, backbone: htne(), clusters: 'auto' })).assignments,
  'node2vec + k-means': async (graph, run) =>
    (await kmeans(await node2vec(graph, run), run)).assignments,
  'Louvain, counts': async (graph, { seed }) => louvainOf(graph, 'count', seed),
  'Louvain, log counts': async (graph, { seed }) => louvainOf(graph, 'log', seed),
};

const inFolder = (name: string, file: string) =>
  join(process.env.DRIFTGRAPH_DATA ?? 'data', name, file);
const sets = quick
  ? await labelledData(await folderFor('tgc-baselines'), [])
  : await Promise.all(
      dataNames(Object.keys(FILES)).map((name) =>
        withTrueK(name, inFolder(name, FILES[name]), inFolder(name, 'node2label.txt')),
      ),
    );

const seeds = seedsOr(5);
const table = [];
for (const { name, path, labels: labelFile, options } of sets) {
  const [graph, labels] = await Promise.all([readEvents(path), readLabels(labelFile)]);
  const labelled = [...labels].filter(([id]) => graph.indexOf(id) >= 0);
  const row: Record<string, string> = { 'NMI %': name };
  for (const [method, cluster] of Object.entries(METHODS)) {
    let sum = 0;
    for (const seed of seeds) {
      const found = await cluster(graph, { clusters: options.clusters, seed, threads });
      sum += scoreClustering(
        labelled.map(([, label]) => label),
        labelled.map(([id]) => found[graph.indexOf(id)]),
      ).nmi;
    }
    row[method] = ((100 * sum) / seeds.length).toFixed(1);
  }
  table.push(row);
}
console.table(table);
