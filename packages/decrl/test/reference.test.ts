import { readFileSync } from 'node:fs';
import { batchesAt, buildTimeline, Network, resolveSettings } from '@driftgraph/decrl';
import { factsFromColumns } from '@driftgraph/temporal-graph';
import { tf, useDevice } from '@driftgraph/tensor';
import { beforeAll, describe, expect, test } from 'vitest';

const file = new URL('../../../test/fixtures/decrl-step.json', import.meta.url);
const reference = JSON.parse(readFileSync(file, 'utf8'));
const { N, R, d, K, W, L, kernels } = reference.settings;

const layer = (ours, weights, bias) => ({ [weights]: `${ours}.weights`, [bias]: `${ours}.bias` });
const NAMES = {
  E0: 'entities',
  R0: 'relations',
  c: 'bias',
  omega: 'frequencies',
  ...layer('correlation.hidden', 'Wa', 'ba'),
  ...layer('correlation.output', 'Wb', 'bb'),
  ...layer('correlation.strength', 'conv.kernel', 'conv.bias'),
  ...layer('clusterUpdate', 'Wu', 'bu'),
  ...layer('entityGate', 'W3.entity', 'b.entity'),
  ...layer('relationGate', 'W3.relation', 'b.relation'),
  ...layer('decoder.kernels', 'decoder.kernels', 'decoder.kernelBias'),
  ...layer('decoder.dense', 'decoder.dense', 'decoder.denseBias'),
};
const ourName = (name) =>
  NAMES[name] ??
  name
    .replace(/^W1\.(\d)/, 'convolution.$1.messages.weights')
    .replace(/^W2\.(\d)/, 'convolution.$1.self.weights')
    .replace(/^Wq\.(\w+)/, '$1Attention.query.weights')
    .replace(/^Wk\.(\w+)/, '$1Attention.key.weights')
    .replace(/^norm(\d)/, (_, index) => `decoder.${['input', 'map', 'output'][index]}Norm`);

const range = (length) => [...Array(length).keys()];
/** The reference puts the decoder's channels first, and the package puts them last. */
function ourLayout(name, values) {
  if (name === 'decoder.kernels') {
    return range(3).flatMap((tap) => range(2).flatMap((end) => values.map((k) => k[end][tap])));
  }
  if (name === 'decoder.dense') {
    return range(d).flatMap((position) => range(kernels).flatMap((k) => values[k * d + position]));
  }
  return values.flat();
}

function expectClose(actual, expected, label) {
  const values = [expected].flat(2);
  const tolerance = 2e-4 * Math.max(...values.map(Math.abs)) + 1e-7;
  expect(actual.length, label).toBe(values.length);
  const errors = values.map((value, i) => Math.abs(actual[i] - value));
  expect(Math.max(...errors), label).toBeLessThan(tolerance);
}

function setUp(options) {
  const rows = [...reference.window, reference.target].flatMap((snapshot, time) =>
    snapshot.map((triple) => [...triple, time]),
  );
  const [subjects, relations, objects, times] = range(4).map((at) => rows.map((row) => row[at]));
  const names = { entityNames: range(N).map(String), relationNames: range(R).map(String) };
  const timeline = buildTimeline(
    factsFromColumns({ ...names, subjects, relations, objects, times }),
  );
  const sizes = { dimensions: d, clusters: K, window: W, layers: L, kernels };
  const census = {
    degrees: new Int32Array(N).fill(1),
    globalClusters: Int32Array.from(reference.globalClusters),
    relationCounts: new Int32Array(2 * R),
  };
  const network = new Network(
    timeline,
    census,
    resolveSettings({ preset: 'paper', ...sizes, ...options }),
  );
  const weights = Object.entries({ ...reference.weights, ...reference.statistics }).map(
    ([name, values]) => [ourName(name), Float32Array.from(ourLayout(name, values))],
  );
  network.load(Object.fromEntries(weights));
  return { network, batch: batchesAt(timeline, W, 'relation', 100)[0] };
}

beforeAll(() => useDevice('wasm', { threads: 1 }));

describe.each(['fitActive', 'fitAll'])('with %s', (fit) => {
  const expected = reference[fit];
  const options = { fitAll: fit === 'fitAll' };

  test('the clusters and the encoder agree with the reference', () => {
    const { entities, relations, clusters } = setUp(options).network.encode(W, range(N));
    expected.snapshots.forEach(({ mu, U, C }, t) => {
      expectClose(clusters[t].centroids.data, mu, `mu ${t}`);
      expectClose(clusters[t].memberships.dataSync(), U, `U ${t}`);
      expectClose(clusters[t].vectors.dataSync(), C, `C ${t}`);
    });
    expectClose(entities.dataSync(), expected.HBar, 'HBar');
    expectClose(relations.dataSync(), expected.QBar, 'QBar');
  });

  test('the scores agree with the reference', () => {
    const { network, batch } = setUp(options);
    const scorer = network.score(batch);
    reference.pairs.forEach(([subject, object], pair) => {
      const row = batch.subjects.findIndex((s, at) => s === subject && batch.givens[at] === object);
      const logits = scorer(row).map((chance) => Math.log(chance / (1 - chance)));
      expectClose(logits, expected.logits[pair], `logits ${pair}`);
    });
  });

  test('the loss and every gradient agree with the reference', () => {
    const { network, batch } = setUp(options);
    const { trainable } = network.parameters;
    const { value, grads } = tf.variableGrads(() => network.loss(batch), [...trainable.values()]);
    expectClose(value.dataSync(), expected.loss, 'loss');
    for (const [name, gradient] of Object.entries(expected.gradients)) {
      const ours = grads[trainable.get(ourName(name)).name];
      expectClose(ours.dataSync(), ourLayout(name, gradient), name);
    }
  });
});

const lossWith = (options) => {
  const { network, batch } = setUp(options);
  return network.loss(batch).dataSync()[0];
};

test('without smoothness, the loss is the event loss', () => {
  expect(lossWith({ without: ['smoothness'] })).toBeCloseTo(reference.fitActive.eventLoss, 4);
});

test('going without fusion is the same as a β of 0', () => {
  expect(lossWith({ without: ['fusion'] })).toBeCloseTo(lossWith({ fusion: 0 }), 6);
});

test.each(['alignment', 'fusion', 'correlation', 'global-graph'])(
  'going without %s changes the loss',
  (part) => expect(lossWith({ without: [part] })).not.toBe(lossWith({})),
);
