// A `paper` step and a whole default run on ICEWS14s, beside PyTorch's DECRL on two threads.
// `--steps` stops after the steps, and `--large` adds the peak memory of one epoch on ICEWS18.
import { getDataset, readFacts } from '@driftgraph/datasets';
import { fitDecrl } from '@driftgraph/decrl';
import { useDevice } from '@driftgraph/tensor';
import { alternate, runCli, runPeer } from './harness.ts';
import { secondsPerStep } from './steps.ts';

const THREADS = 2;
const [WARM_UP, STEPS] = [2, 30];

const { path } = await getDataset('icews14s');
const splits = await readFacts(path);

const stepOn = (device: string) => {
  const run = () => fitDecrl(splits, { preset: 'paper', device, threads: THREADS });
  return secondsPerStep(run, WARM_UP, STEPS);
};
const hasNative = await useDevice('native', { threads: THREADS }).catch(() => false);

let stepsPerEpoch = 0;
const { peer, ...ours } = await alternate({
  wasm: () => stepOn('wasm'),
  native: () => (hasNative ? stepOn('native') : Number.NaN),
  peer: () => {
    const figures = runPeer('decrl', 'icews14s', '--threads', THREADS);
    stepsPerEpoch = figures.stepsPerEpoch;
    return figures.secondsPerStep;
  },
});
console.log(`A paper step in PyTorch: ${(1000 * peer).toFixed(0)} ms`);
for (const [device, seconds] of Object.entries(ours)) {
  const figure = `${(1000 * seconds).toFixed(0)} ms, ${(seconds / peer).toFixed(2)}× that`;
  console.log(`A paper step on ${device}: ${seconds ? figure : 'not installed'}`);
}
if (process.argv.includes('--steps')) process.exit();

const run = runCli('forecast', 'train', path, '--threads', THREADS);
const peerEpoch = peer * stepsPerEpoch;
console.log(
  `A whole default run of ${run.json.epochs} epochs: ${run.seconds.toFixed(1)} s, or ${(run.seconds / peerEpoch).toFixed(2)} PyTorch epochs of ${peerEpoch.toFixed(1)} s; ${run.megabytes.toFixed(0)} MB`,
);

if (process.argv.includes('--large')) {
  const large = await getDataset('icews18');
  const { seconds, megabytes } = runCli('forecast', 'train', large.path, '--epochs', 1);
  console.log(
    `One epoch on ICEWS18, with scoring: ${seconds.toFixed(1)} s, ${megabytes.toFixed(0)} MB`,
  );
}
