// One epoch on a generated graph of 1 million nodes and 10 million events, beside one on arXivAI.
import { join } from 'node:path';
import { getDataset } from '@driftgraph/datasets';
import { runCli, scratchFolder } from './harness.ts';

using folder = scratchFolder();
const large = join(folder.path, 'large');
runCli('sample', '--out', large, '--nodes', 1_000_000, '--events', 10_000_000, '--communities', 10);

const rates = [
  [(await getDataset('arxivai')).path, 5],
  [join(large, 'events.csv'), 10],
].map(([path, clusters]) => {
  const out = join(folder.path, `run-${clusters}`);
  const { json, seconds, megabytes } = runCli(
    'cluster',
    path,
    '--clusters',
    clusters,
    '--epochs',
    1,
    '--out',
    out,
  );
  console.log(
    `${json.samples} samples at ${Math.round(json.samplesPerSecond)} a second; the whole run ${seconds.toFixed(0)} s, ${megabytes.toFixed(0)} MB`,
    json.seconds,
  );
  return json.samplesPerSecond;
});
console.log(
  `A sample of the large graph takes ${(rates[0] / rates[1]).toFixed(2)}× as long as one of arXivAI`,
);
