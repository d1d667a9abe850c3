// Checks that training agrees with `wasm` on another device: first the gradient of each operation,
// and then a step of each model. Usage: scripts/on-device node scripts/check-device.js DEVICE
// `cuda --on-cpu` checks that device's code where TensorFlow finds no GPU.
import { fitBackbone } from '../packages/backbone/dist/index.js';
import { Random } from '../packages/core/dist/index.js';
import { plantedGraph } from '../packages/datasets/dist/index.js';
import { fitDecrl } from '../packages/decrl/dist/index.js';
import { factsFromColumns } from '../packages/temporal-graph/dist/index.js';
import { Adam, dropout, linear, segmentSum, tf, useDevice } from '../packages/tensor/dist/index.js';
import { gradientCases } from '../packages/tensor/test/gradient-cases.js';
import { fitTgc } from '../packages/tgc/dist/index.js';
import { tgn } from '../packages/tgn/dist/index.js';
import { trend } from '../packages/trend/dist/index.js';

const TOLERANCE = 1e-3;
/** By then TGN's memory is in use, and Adam's own arithmetic has had its effect. */
const STEPS = 3;
const DONE = new Error('The steps were taken.');

const small = (x) => tf.mul(x, 0.01);
const crowded = new Int32Array(9001).map((_, row) => row ** 2 % 7);
/** Large enough to be cut into tiles and parts, or to be handed to TensorFlow. */
const LARGE_CASES = [
  ['linear', (x, w, b) => linear(small(x), w, b), [301, 130], [130, 97], [97]],
  ['long product', (a, b) => small(tf.matMul(a, b, true, true)), [3001, 70], [33, 3001]],
  ['batched product', (a, b) => small(tf.matMul(a, b)), [3, 130, 90], [3, 90, 101]],
  ['thin product', (a, b) => small(tf.matMul(a, b, false, true)), [300, 2, 150], [300, 9, 150]],
  ['weights used twice', (x, w) => small(linear(small(linear(x, w)), w)), [400, 99], [99, 99]],
  ['long sums', (x) => small(tf.add(tf.sum(x, 0), tf.sum(x))), [70_001, 3]],
  ['long rows', (x) => tf.add(tf.max(x, 1), tf.mean(x, 1)), [3, 70_001]],
  ['crowded segments', (x) => small(segmentSum(x, crowded, 7)), [crowded.length, 5]],
  ['dropout', (x) => dropout(x, 0.4, 7), [301, 257]],
  ['convolution', (x, filter) => tf.conv1d(x, filter, 1, 'same'), [9, 50, 3], [3, 3, 4]],
];

async function operations(device) {
  await useDevice(device);
  const random = new Random(1);
  const results = [];
  for (const [, operation, ...shapes] of [...gradientCases, ...LARGE_CASES]) {
    const loss = (...inputs) => tf.sum(tf.sin(operation(...inputs)));
    const draw = (shape) => tf.rand(shape, () => random.normal());
    const gradients = tf.tidy(() => tf.grads(loss)(shapes.map(draw)));
    for (const gradient of gradients) results.push(await gradient.data());
    tf.dispose(gradients);
  }
  return results;
}

/** The losses of a run's first steps, and then Adam's running mean of all gradients. */
async function firstSteps(run) {
  const { minimise } = Adam.prototype;
  const results = [];
  Adam.prototype.minimise = async function (...given) {
    const loss = await minimise.apply(this, given);
    if (results.push([loss]) < STEPS) return loss;
    const means = Object.entries(await this.save()).filter(([name]) => name.includes('.mean.'));
    results.push(means.flatMap(([, values]) => [...values]));
    throw DONE;
  };
  try {
    await run();
  } catch (error) {
    if (error === DONE) return results;
    throw error;
  } finally {
    Adam.prototype.minimise = minimise;
  }
  throw new Error(`The run took fewer than ${STEPS} steps.`);
}

const { graph } = plantedGraph({ nodes: 60, events: 600, seed: 1 });
const random = new Random(1);
const column = (bound) => Array.from({ length: 600 }, () => random.below(bound));
const names = (length) => Array.from({ length }, (_, i) => `n${i}`);
const facts = factsFromColumns({
  entityNames: names(40),
  relationNames: names(5),
  subjects: column(40),
  relations: column(5),
  objects: column(40),
  times: column(12),
});

const alone = (backbone) => (device) =>
  firstSteps(() => fitBackbone(graph, { backbone, device, batchSize: 100 }));
const decrl = (options) => (device) =>
  firstSteps(() => fitDecrl(facts, { dimensions: 16, window: 2, clusters: 3, device, ...options }));
const CHECKS = {
  operations,
  TGN: alone(tgn()),
  TREND: alone(trend()),
  'TGC over TGN': (device) =>
    firstSteps(() => fitTgc(graph, { backbone: tgn(), clusters: 4, device, batchSize: 100 })),
  'DECRL, paper': decrl({ preset: 'paper', dimensions: 128, kernels: 4 }),
  'DECRL, relations': decrl({ task: 'relation' }),
  'DECRL, entities': decrl({ task: 'entity' }),
};

/** The largest difference, as a share of the largest expected value. */
function difference(expected, actual) {
  const largest = (values) => values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  return largest(expected.map((value, i) => value - actual[i])) / largest(expected);
}

const [device = 'native', flag] = process.argv.slice(2);
if (flag === '--on-cpu') {
  await useDevice('native');
  tf.findBackend('tensorflow').isUsingGpuDevice = true;
}
for (const [name, check] of Object.entries(CHECKS)) {
  const expected = await check('wasm');
  const actual = await check(device);
  const worst = Math.max(...expected.map((values, i) => difference(values, actual[i])));
  const verdict = worst <= TOLERANCE ? 'agrees' : 'DIFFERS';
  console.log(`${name} on ${await useDevice(device)} ${verdict}: ${worst.toExponential(1)}`);
  if (verdict !== 'agrees') process.exitCode = 1;
}
