import { join } from 'node:path';
import { kmeans } from '@driftgraph/clustering';
import { readEvents } from '@driftgraph/datasets';
import { startingEmbedding } from '@driftgraph/embed';
import { writeNpy } from '@driftgraph/store';
import { alternate, CORES, dataPath, runPeer, scratchFolder, secondsOf } from './harness.ts';

const CLUSTERS = 10;

const points = await startingEmbedding(await readEvents(dataPath('dblp', 'dblp.txt.gz')));
using folder = scratchFolder();
const file = join(folder.path, 'dblp.npy');
await writeNpy(file, { shape: [points.rows, points.columns], data: points.data });
const inertia = { ours: 0, peer: 0 };
const ours = (threads: number) => () =>
  secondsOf(async () => {
    inertia.ours = (await kmeans(points, { clusters: CLUSTERS, threads })).inertia;
  });
const peer = (threads: number) => () => {
  const figures = runPeer('kmeans', file, '--clusters', CLUSTERS, '--threads', threads);
  inertia.peer = figures.inertia;
  return figures.seconds;
};
const seconds = await alternate({
  oursOne: ours(1),
  peerOne: peer(1),
  oursAll: ours(CORES),
  peerAll: peer(CORES),
});

const compare = (title: string, own: number, other: number) =>
  console.log(
    `${title}: ${own.toFixed(2)} s, scikit-learn ${other.toFixed(2)} s, ${(other / own).toFixed(1)}×`,
  );
console.log(`k-means on DBLP's start, ${CLUSTERS} clusters, 20 restarts`);
compare('1 thread', seconds.oursOne, seconds.peerOne);
compare(
  'Best thread count',
  Math.min(seconds.oursOne, seconds.oursAll),
  Math.min(seconds.peerOne, seconds.peerAll),
);
console.log(`Inertia: ${(inertia.ours / inertia.peer).toFixed(5)}× scikit-learn's`);
