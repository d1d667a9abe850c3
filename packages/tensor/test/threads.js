// Trains a model large enough for every kernel to share its work, and prints a hash of the weights.
import { createHash } from 'node:crypto';
import {
  Adam,
  batchNorm,
  dense,
  dropout,
  gatherRows,
  Parameters,
  segmentSum,
  tf,
  useDevice,
} from '@driftgraph/tensor';

await useDevice('wasm', { threads: Number(process.argv[2]) });
const parameters = new Parameters(1);
const table = parameters.create('table', [900, 50], { normal: 1 });
const [layer, norm] = [dense(parameters, 'layer', 50, 30), batchNorm(parameters, 'norm', 30)];
const adam = new Adam(parameters, { clipNorm: 0.01, weightDecay: 1e-3 });
const rows = Int32Array.from({ length: 5000 }, (_, i) => (i * i) % 900);
const loss = (seed) => {
  const hidden = dropout(tf.tanh(norm(layer(gatherRows(table, rows)), true)), 0.1, seed);
  const groups = tf.reshape(hidden, [500, 10, 30]);
  const shares = tf.softmax(tf.matMul(groups, groups, false, true));
  const mixed = tf.reshape(tf.matMul(shares, groups), [5000, 30]);
  return tf.mean(tf.square(segmentSum(mixed, rows, 900)));
};
for (let step = 0; step < 30; step++) await adam.minimise(() => loss(step), 0.01);
const hash = createHash('sha256');
for (const values of Object.values(await parameters.save())) hash.update(values);
console.log(hash.digest('hex'));
