// A training step of each TensorFlow.js model on other devices, beside wasm.
// Usage: tsx bench/devices.ts DEVICE…
import { fitBackbone } from '@driftgraph/backbone';
import { readEvents, readFacts } from '@driftgraph/datasets';
import { fitDecrl } from '@driftgraph/decrl';
import { tgn } from '@driftgraph/tgn';
import { trend } from '@driftgraph/trend';
import { alternate, dataPath } from './harness.ts';
import { secondsPerStep } from './steps.ts';

const [WARM_UP, STEPS] = [10, 40];

const graph = await readEvents(dataPath('wikipedia', 'wikipedia.csv.gz'), { directed: true });
const facts = await readFacts(dataPath('icews14s'));

const MODELS: Record<string, (device: string) => Promise<unknown>> = {
  TGN: (device) => fitBackbone(graph, { backbone: tgn(), device }),
  'TGN, paper': (device) => fitBackbone(graph, { backbone: tgn(), preset: 'paper', device }),
  TREND: (device) => fitBackbone(graph, { backbone: trend(), device }),
  'TREND, paper': (device) => fitBackbone(graph, { backbone: trend(), preset: 'paper', device }),
  'DECRL, relations': (device) => fitDecrl(facts, { device }),
  'DECRL, entities': (device) => fitDecrl(facts, { task: 'entity', device }),
  'DECRL, paper': (device) => fitDecrl(facts, { preset: 'paper', device }),
};

const devices = ['wasm', ...process.argv.slice(2)];
console.log(`Milliseconds a step on ${devices.join(', ')}`);
for (const [name, run] of Object.entries(MODELS)) {
  const measure = (device: string) => () => secondsPerStep(() => run(device), WARM_UP, STEPS);
  const seconds = await alternate(Object.fromEntries(devices.map((one) => [one, measure(one)])));
  const cells = devices.map((device) => (1000 * seconds[device]).toFixed(1).padStart(8));
  console.log(name.padEnd(18) + cells.join(''));
}
