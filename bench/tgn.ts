// TGN's training rate on Wikipedia, beside PyTorch Geometric's, at the peer's sizes.
import { splitByTime, train } from '@driftgraph/backbone';
import { randomStart, resolveSettings } from '@driftgraph/backbone/internal';
import { readEvents } from '@driftgraph/datasets';
import { tgn } from '@driftgraph/tgn';
import { alternate, dataPath, runPeer } from './harness.ts';

const THREADS = Number(process.argv[2] ?? 2);
const WIDTH = 100;
/** The peer leaves out as many. */
const WARM_UP_STEPS = 20;

const graph = await readEvents(dataPath('wikipedia', 'wikipedia.csv.gz'), { directed: true });
const { training } = splitByTime(graph);

/** One epoch. Unlike the peer's time, this includes drawing the batches. */
async function eventsPerSecond(): Promise<number> {
  const backbone = tgn({ width: WIDTH, heads: 2, neighbours: 10 });
  const settings = resolveSettings(training, backbone, 'paper', { epochs: 1 });
  const start = randomStart(training.nodeCount, 0, WIDTH);
  const run = { settings, seed: 0, threads: THREADS };
  const encoder = await backbone.create({ ...run, graph: training, start, preset: 'paper' });
  let began = 0;
  const log = await train(encoder, training, {
    ...run,
    afterStep({ steps }) {
      if (steps === WARM_UP_STEPS) began = performance.now();
    },
  });
  const seconds = (performance.now() - began) / 1000;
  encoder.dispose?.();
  return (log.samples - WARM_UP_STEPS * settings.batchSize) / seconds;
}

const { ours, peer } = await alternate({
  ours: eventsPerSecond,
  peer: () => runPeer('tgn', 'wikipedia', '--threads', THREADS).eventsPerSecond,
});
console.table({
  [`TGN on Wikipedia, events a second, ${THREADS} threads`]: {
    Driftgraph: Math.round(ours),
    'PyTorch Geometric': Math.round(peer),
    ratio: Number((ours / peer).toFixed(2)),
  },
});
