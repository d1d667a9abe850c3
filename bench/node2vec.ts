import { kmeans } from '@driftgraph/clustering';
import { readEvents, readLabels } from '@driftgraph/datasets';
import { node2vec } from '@driftgraph/embed';
import { scoreClustering } from '@driftgraph/eval';
import { alternate, CORES, dataPath, runPeer, secondsOf } from './harness.ts';

const WALK_LENGTH = 80;

const graph = await readEvents(dataPath('dblp', 'dblp.txt.gz'));
// The defaults are gensim's settings. Both sides are timed on a part of the ten walks for each node.
const rate = await alternate({
  ours: async () => {
    const seconds = await secondsOf(() => node2vec(graph, { walksPerNode: 1, threads: CORES }));
    return (graph.nodeCount * WALK_LENGTH) / seconds;
  },
  peer: () => runPeer('node2vec', 'dblp', '--threads', CORES).tokensPerSecond,
});
console.log(
  `node2vec on DBLP, ${CORES} threads: ${rate.ours.toFixed(0)} tokens a second, gensim ${rate.peer.toFixed(0)}, ${(rate.ours / rate.peer).toFixed(1)}×`,
);

const labels = await readLabels(dataPath('dblp', 'node2label.txt'));
const truth = graph.ids.map((id) => labels.get(id) ?? '');
const { assignments } = await kmeans(await node2vec(graph), { clusters: new Set(truth).size });
const { nmi } = scoreClustering(truth, assignments);
console.log(`NMI of k-means after ten walks for each node: ${(100 * nmi).toFixed(1)}`);
