// A whole default run on DBLP, from file to clusters, beside PyTorch's epochs.
import { join } from 'node:path';
import { getDataset } from '@driftgraph/datasets';
import { alternate, runCli, runPeer, scratchFolder } from './harness.ts';

const { path } = await getDataset('dblp');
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
