// Training with all three losses (d 128, l 3, Q 5), beside PyTorch. Our time includes sampling and
// building the history index; the peer's does not. Our batches have 512 samples, shuffled in runs of 4
// from one source, and the peer's have 1,024.
import { train } from '@driftgraph/backbone';
import { resolveSettings } from '@driftgraph/backbone/internal';
import { selectRows } from '@driftgraph/core';
import { getDataset, readEvents } from '@driftgraph/datasets';
import { startingEmbedding } from '@driftgraph/embed';
import { htne } from '@driftgraph/htne';
import { ClusteringObjective } from '@driftgraph/tgc';
import { alternate, runPeer, secondsOf } from './harness.ts';

const CASES = [
  { name: 'dblp', clusters: 10, epochs: 3 },
  { name: 'arxivai', clusters: 5, epochs: 1 },
];

for (const { name, clusters, epochs } of CASES) {
  const graph = await readEvents((await getDataset(name)).path);
  const start = await startingEmbedding(graph);
  const centres = selectRows(start, [...Array(clusters).keys()]);
  const backbone = htne();

  const ours = async (threads: number, negativeSharing?: number) => {
    const given = { epochs, history: 3, negatives: 5, negativeSharing };
    const settings = resolveSettings(graph, backbone, 'default', given);
    const encoder = await backbone.create({
      graph,
      start,
      settings,
      preset: 'default',
      seed: 0,
      threads,
    });
    const { batchSize } = settings;
    using objective = new ClusteringObjective({
      nodeWeight: 1,
      batchWeight: 1,
      start,
      centres,
      batchSize,
      threads,
    });
    // A graph keeps its index, so each run gets a fresh view of it.
    const events = graph.slice(0);
    const seconds = await secondsOf(() => train(encoder, events, { settings, objective, threads }));
    encoder.dispose?.();
    return (2 * graph.eventCount * epochs) / seconds;
  };
  const peer = (threads: number) => runPeer('tgc', name, '--threads', threads).samplesPerSecond;
  const rates = await alternate({
    'ours, 1 thread': () => ours(1),
    'ours, 2 threads': () => ours(2),
    'ours, 2 threads, no negatives shared': () => ours(2, 1),
    'PyTorch, 1 thread': () => peer(1),
    'PyTorch, 2 threads': () => peer(2),
  });
  const best = (side: string) =>
    Math.max(...Object.entries(rates).map(([key, rate]) => (key.startsWith(side) ? rate : 0)));
  console.log(`${name}: samples a second`);
  for (const [key, rate] of Object.entries(rates)) console.log(`  ${key}: ${Math.round(rate)}`);
  console.log(`  ratio: ${(best('ours') / best('PyTorch')).toFixed(1)}`);
  const unshared = rates['ours, 2 threads, no negatives shared'] / best('PyTorch');
  console.log(`  ratio with no negatives shared: ${unshared.toFixed(1)}`);
}
