import { groupNodes, kmeans } from '@driftgraph/clustering';
import { Random, rowOf } from '@driftgraph/core';
import { landmarkPmi, node2vec, spectral, startingEmbedding } from '@driftgraph/embed';
import { TemporalGraph } from '@driftgraph/temporal-graph';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { clique, graphOf, nmiOf, planted, rowsOf } from './graphs.ts';

const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);
const cosine = (matrix, a, b) => dot(rowOf(matrix, a), rowOf(matrix, b));

async function recovers(labelled, clusters) {
  const start = await startingEmbedding(labelled.graph);
  return nmiOf(labelled, (await groupNodes(start, labelled.graph, { clusters })).assignments);
}

const methods = {
  startingEmbedding,
  spectral: (graph, options) => spectral(graph, { dimensions: 4, ...options }),
  node2vec: (graph, options) => node2vec(graph, { walksPerNode: 4, walkLength: 40, ...options }),
};

test.each(Object.keys(methods))(
  '%s finds planted communities, in the same bytes on 1, 2 or 3 threads',
  async (name) => {
    const labelled = planted({ nodes: 900, communities: 4, mixing: 0.2 });
    const embed = (threads, seed = 3) => methods[name](labelled.graph, { threads, seed });
    const embedding = await embed(1);
    const bytes = ({ data }) => Buffer.from(data.buffer);
    for (const threads of [2, 3])
      expect(bytes(await embed(threads)).equals(bytes(embedding))).toBe(true);
    expect(bytes(await embed(1, 4)).equals(bytes(embedding))).toBe(false);
    const { assignments } = await kmeans(embedding, { clusters: 4, restarts: 3 });
    expect(nmiOf(labelled, assignments)).toBeGreaterThan(0.98);
  },
);

test.each(Object.keys(methods))('%s reports progress and can be aborted', async (name) => {
  const { graph } = planted({ nodes: 60 });
  const reports = [];
  await methods[name](graph, { onProgress: (progress) => reports.push(progress) });
  expect(reports.at(-1).done).toBe(reports.at(-1).total);
  await expect(methods[name](graph, { signal: AbortSignal.abort() })).rejects.toThrow(/abort/);
});

test('any small graph gets finite rows of the asked width, of length 1 in the default start', () => {
  const node = fc.nat(7);
  const weight = fc.constantFrom(0, 1e-30, 1, 3, 1e30);
  const rows = fc.array(fc.tuple(node, node, weight), { minLength: 1, maxLength: 14 });
  const holds = async (events, directed, dimensions) => {
    const graph = graphOf(events, { directed, nodes: directed ? ['alone'] : [] });
    for (const method of Object.values(methods)) {
      const { rows, columns, data } = await method(graph, { dimensions });
      expect([rows, columns, data.length]).toEqual([graph.nodeCount, dimensions, rows * columns]);
      expect(data.every(Number.isFinite)).toBe(true);
    }
    const start = await startingEmbedding(graph, { dimensions });
    for (let row = 0; row < start.rows; row++) expect(cosine(start, row, row)).toBeCloseTo(1, 4);
  };
  const dimensions = fc.constantFrom(1, 2, 5, 130);
  return fc.assert(fc.asyncProperty(rows, fc.boolean(), dimensions, holds), {
    seed: 1,
    numRuns: 80,
  });
});

test('landmark PMI has the angles of its formula', async () => {
  // In a path of three nodes, one step gives the ends one row and the middle another.
  const embedding = await landmarkPmi(
    graphOf([
      [0, 1],
      [1, 2],
    ]),
    { steps: 1 },
  );
  expect(cosine(embedding, 0, 2)).toBeCloseTo(1, 4);
  expect(cosine(embedding, 0, 1)).toBeCloseTo(-1, 4);

  // On a ring, the singular vectors are waves, and the values the row's Fourier coefficients.
  const size = 9;
  const ring = graphOf(Array.from({ length: size }, (_, node) => [node, (node + 1) % size]));
  const visits = [0.25, 0.25, 0.125, 0, 0, 0, 0, 0.125, 0.25];
  const wave = (frequency, at) => Math.cos((2 * Math.PI * frequency * at) / size);
  const strength = (frequency) =>
    Math.abs(
      visits.reduce(
        (sum, share, at) => sum + Math.log(0.01 + size * share) * wave(frequency, at),
        0,
      ),
    );
  const product = (gap) => [1, 2, 3, 4].reduce((sum, f) => sum + strength(f) * wave(f, gap), 0);
  const onRing = await landmarkPmi(ring, { steps: 2 });
  for (const gap of [1, 2, 3, 4])
    expect(cosine(onRing, 0, gap)).toBeCloseTo(product(gap) / product(0), 3);
});

test.each([7, 60])(
  'the top three eigenvectors of a ring of %i put its nodes round a cone',
  async (size) => {
    const ring = graphOf(Array.from({ length: size }, (_, node) => [node, (node + 1) % size]));
    const embedding = await spectral(ring, { dimensions: 3 });
    for (let node = 1; node < size; node++) {
      const expected = (1 + 2 * Math.cos((2 * Math.PI * node) / size)) / 3;
      expect(cosine(embedding, ring.indexOf('0'), ring.indexOf(`${node}`))).toBeCloseTo(
        expected,
        2,
      );
    }
  },
);

test("spectral's weighting and regularisation give NumPy's angles", async () => {
  const rows = [...Array(9).fill([0, 1]), [1, 2], [0, 2], [2, 3], [3, 4], [3, 4], [4, 5], [3, 5]];
  const angle = async (options) =>
    cosine(await spectral(graphOf(rows), { dimensions: 2, ...options }), 2, 4);
  expect(await angle({})).toBeCloseTo(0.307829, 4);
  expect(await angle({ weighting: 'count', regularisation: 1 })).toBeCloseTo(0.678712, 4);
});

test('the start ignores times, directions, self-loops and the unit of weights', async () => {
  const rows = rowsOf(planted({ nodes: 200 }).graph);
  const start = await startingEmbedding(graphOf(rows));
  const changed = [...rows.toReversed(), ['n0', 'n0']].map(([source, target]) => [
    target,
    source,
    64,
  ]);
  expect(await startingEmbedding(graphOf(changed, { directed: true }))).toEqual(start);
});

test('weights alone can mark communities', async () => {
  const labels = new Map(Array.from({ length: 30 }, (_, node) => [`all-${node}`, node % 3]));
  const rows = clique('all', 30).map(([a, b]) => [a, b, labels.get(a) === labels.get(b) ? 9 : 1]);
  expect(await recovers({ graph: graphOf(rows), labels }, 3)).toBeCloseTo(1);
});

test('the two sides of a two-sided graph share their communities', async () => {
  const random = new Random(1);
  const labels = new Map();
  const rows = Array.from({ length: 8000 }, () => {
    const user = random.below(500);
    const item = random.next() < 0.1 ? random.below(80) : 4 * random.below(20) + (user % 4);
    labels.set(`user${user}`, user % 4).set(`item${item}`, item % 4);
    return [`user${user}`, `item${item}`];
  });
  expect(await recovers({ graph: graphOf(rows), labels }, 4)).toBeGreaterThan(0.98);
});

test('separate components of very different sizes are separate clusters', async () => {
  const graph = graphOf([60, 60, 25, 8, 3].flatMap((size, index) => clique(index, size)));
  const labels = new Map(graph.ids.map((id) => [id, id[0]]));
  expect(await recovers({ graph, labels }, 5)).toBeCloseTo(1);
});

test.each([
  ['stray pairs', Array.from({ length: 200 }, (_, pair) => clique(pair, 2)).flat(), []],
  ['nodes without events', [], Array.from({ length: 400 }, (_, node) => `alone${node}`)],
  ['a small separate clique', clique('apart', 10), []],
])('no community loses its cluster to %s', async (_, rows, nodes) => {
  const { graph, labels } = planted({ nodes: 1000, communities: 4, mixing: 0.3 });
  const littered = graphOf([...rowsOf(graph), ...rows], { nodes });
  expect(await recovers({ graph: littered, labels }, 4)).toBeGreaterThan(0.98);
});

test.each(Object.keys(methods))(
  '%s refuses a graph that cannot fit before any work',
  async (name) => {
    const huge = new TemporalGraph({ ...graphOf([[0, 1]]), ids: { length: 2 ** 24 } });
    await expect(methods[name](huge, { dimensions: 128 })).rejects.toThrow(/needs about .* GiB/);
  },
);
