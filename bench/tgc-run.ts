// A whole default run on DBLP, from file to clusters, beside PyTorch's epochs; then `update`.
import { join } from 'node:path';
import { getDataset, readEvents, readLabels } from '@driftgraph/datasets';
import { scoreClustering } from '@driftgraph/eval';
import { htne } from '@driftgraph/htne';
import { graphFromEvents } from '@driftgraph/temporal-graph';
import { fitTgc, TgcModel } from '@driftgraph/tgc';
import { alternate, runCli, runPeer, scratchFolder, secondsOf } from './harness.ts';

const { path, labels: labelFile = '' } = await getDataset('dblp');
using folder = scratchFolder();
let peak = 0;
const cluster = (clusters: number | string) => {
  const run = runCli(
    'cluster',
    path,
    '--clusters',
    clusters,
    '--out',
    join(folder.path, 'run'),
    '--force',
  );
  peak = Math.max(peak, run.megabytes);
  return run.seconds;
};
const { given, automatic, peerEpoch } = await alternate({
  given: () => cluster(10),
  automatic: () => cluster('auto'),
  peerEpoch: () => runPeer('tgc', 'dblp', '--threads', 2).secondsPerEpoch,
});
console.log(
  `K given: ${given.toFixed(1)} s, or ${(given / peerEpoch).toFixed(1)} PyTorch epochs of ${peerEpoch.toFixed(1)} s`,
);
console.log(`K found: ${automatic.toFixed(1)} s, ${(automatic / given).toFixed(2)}× that`);
console.log(`Peak memory: ${peak.toFixed(0)} MB`);

const graph = await readEvents(path);
const labels = await readLabels(labelFile);
const nmiOf = (model: TgcModel) =>
  100 *
  scoreClustering(
    [...labels.values()],
    [...labels.keys()].map((id) => model.clusterOf(id) ?? -1),
  ).nmi;
const events = Array.from(graph.times, (time, event) => ({
  source: graph.ids[graph.sources[event]],
  target: graph.ids[graph.targets[event]],
  time,
}));
const [earlier, lastYear] = [false, true].map((last) =>
  graphFromEvents(events.filter(({ time }) => (time === graph.end) === last)),
);
const options = { backbone: htne(), clusters: 10 };
const saved = (await fitTgc(earlier, options)).snapshot();
const nmi = { refit: 0, update: 0 };
const timed = async (name: keyof typeof nmi, work: () => Promise<TgcModel>) => {
  const models: TgcModel[] = [];
  const seconds = await secondsOf(async () => models.push(await work()));
  nmi[name] = nmiOf(models[0]);
  return seconds;
};
const { refit, update } = await alternate({
  refit: () => timed('refit', () => fitTgc(graph, options)),
  update: () =>
    timed('update', async () => {
      const model = TgcModel.restore(saved, htne());
      await model.update(lastYear);
      return model;
    }),
});
console.log(`Refit: ${refit.toFixed(2)} s, NMI ${nmi.refit.toFixed(1)}`);
console.log(
  `Update with the last year's ${lastYear.eventCount} events: ${update.toFixed(2)} s, ${(refit / update).toFixed(1)}× faster, NMI ${nmi.update.toFixed(1)}`,
);
