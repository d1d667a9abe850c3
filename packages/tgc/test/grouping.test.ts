// The block model with the start that it is given in a fit.
import { chooseClusterCount, groupNodes, softAssignments } from '@driftgraph/clustering';
import { createMatrix, Random, rowOf } from '@driftgraph/core';
import { readEvents, readLabels } from '@driftgraph/datasets';
import { startingEmbedding } from '@driftgraph/embed';
import { graphFromEvents, TemporalGraph } from '@driftgraph/temporal-graph';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { dataPath, testOnRealData } from '../../../test/real-data.ts';
import { clique, graphOf, nmiOf, planted, rowsOf } from '../../embed/test/graphs.ts';

const choose = async (graph) => chooseClusterCount(await startingEmbedding(graph), graph);
const unequal = (count) => Array.from({ length: count }, (_, i) => 6 ** (i / (count - 1)));
const mean = (values) => values.reduce((a, b) => a + b) / values.length;

test('communities of very unequal size are found for any seed, and numbered by falling size', async () => {
  const labelled = planted({ nodes: 1000, communities: [40, 25, 15, 8, 4, 3, 3, 2], mixing: 0.1 });
  const start = await startingEmbedding(labelled.graph);
  for (const seed of [1, 2, 3]) {
    const { assignments } = await groupNodes(start, labelled.graph, { clusters: 8, seed });
    expect(nmiOf(labelled, assignments)).toBeGreaterThan(0.99);
    const sizes = [0, 1, 2, 3, 4, 5, 6, 7].map(
      (k) => assignments.filter((own) => own === k).length,
    );
    expect(sizes).toEqual(sizes.toSorted((a, b) => b - a));
  }
});

test('in a small dense graph, no giant cluster with a few stray nodes is taken for a clean split', async () => {
  const labelled = planted({
    nodes: 150,
    events: 3000,
    communities: [12, 6, 4, 3, 3, 2],
    mixing: 0.5,
    skew: 0.3,
  });
  const start = await startingEmbedding(labelled.graph);
  const { assignments } = await groupNodes(start, labelled.graph, { clusters: 6 });
  expect(nmiOf(labelled, assignments)).toBeGreaterThan(0.7);
});

test('the confident half is right more often, and confidence is the largest soft share', async () => {
  const { graph, labels } = planted({ nodes: 1500, events: 9000, communities: 3, mixing: 0.3 });
  const start = await startingEmbedding(graph);
  const grouping = await groupNodes(start, graph, { clusters: 3 });
  const { assignments, confidence } = grouping;
  const classOf = (node) => Number(labels.get(graph.ids[node]));
  const counts = [0, 1, 2].map(() => [0, 0, 0]);
  assignments.forEach((cluster, node) => {
    counts[cluster][classOf(node)]++;
  });
  const meant = counts.map((row) => row.indexOf(Math.max(...row)));
  const right = [...assignments.keys()]
    .sort((a, b) => confidence[a] - confidence[b])
    .map((node) => +(meant[assignments[node]] === classOf(node)));
  expect(mean(right.slice(750))).toBeGreaterThan(mean(right.slice(0, 750)) + 0.03);

  const shares = softAssignments(start, graph, grouping);
  for (let node = 0; node < graph.nodeCount; node++) {
    const row = rowOf(shares, node);
    expect(3 * mean(row)).toBeCloseTo(1, 5);
    expect(row[assignments[node]]).toBeCloseTo(confidence[node], 3);
    expect(Math.max(...row)).toBeCloseTo(confidence[node], 3);
  }
});

test('any small graph can be put in any number of clusters, none of them empty', () => {
  const rows = fc.array(fc.tuple(fc.nat(9), fc.nat(9)), { minLength: 1, maxLength: 20 });
  const holds = async (events, pick, blank) => {
    const graph = graphOf(events);
    const embedding = blank ? createMatrix(graph.nodeCount, 3) : await startingEmbedding(graph);
    const clusters = 1 + (pick % graph.nodeCount);
    const { assignments, centres, confidence } = await groupNodes(embedding, graph, { clusters });
    expect(new Set(assignments)).toEqual(new Set(Array(clusters).keys()));
    expect(centres.data.every(Number.isFinite)).toBe(true);
    expect(confidence.every((share) => share > 0 && share <= 1)).toBe(true);
    const choice = await chooseClusterCount(embedding, graph);
    expect(choice.clusters).toBeLessThanOrEqual(graph.nodeCount);
    expect(choice.candidates.every(({ score }) => Number.isFinite(score))).toBe(true);
  };
  return fc.assert(fc.asyncProperty(rows, fc.nat(9), fc.boolean(), holds), {
    seed: 1,
    numRuns: 100,
  });
});

test('grouping and the choice of K are the same bytes on 1 or 3 threads', async () => {
  const { graph } = planted({ nodes: 1500, events: 8000, communities: 5, mixing: 0.4 });
  const start = await startingEmbedding(graph, { dimensions: 32 });
  const run = async (threads) => [
    await groupNodes(start, graph, { clusters: 5, threads }),
    await chooseClusterCount(start, graph, { threads }),
  ];
  expect(await run(3)).toEqual(await run(1));
});

test('an embedding of another graph, and too many clusters, are refused', async () => {
  const graph = graphOf([[0, 1]]);
  await expect(groupNodes(createMatrix(3, 2), graph, { clusters: 2 })).rejects.toThrow(
    /3 rows.*2 nodes/,
  );
  await expect(groupNodes(createMatrix(2, 2), graph, { clusters: 3 })).rejects.toThrow(
    /from 1 to 2/,
  );
});

test.each([2, 3, 7, 17, 40])(
  'K is found within 1 for %i communities, equal or unequal',
  async (count) => {
    for (const communities of [count, unequal(count)]) {
      const choice = await choose(
        planted({ nodes: 300 + 50 * count, communities, mixing: 0.15 }).graph,
      );
      expect(Math.abs(choice.clusters - count)).toBeLessThanOrEqual(1);
      expect(choice.hasStructure).toBe(true);
    }
  },
);

test.each([
  { nodes: 150, events: 2300, communities: [6, 3, 2, 2, 2, 2], mixing: 0.5, skew: 0.5 },
  { nodes: 3000, events: 24_000, communities: 6, mixing: 0.5, skew: 0.7 },
])(
  'K is found within 1 for $nodes nodes where half of the events cross communities',
  async (shape) => {
    const { clusters } = await choose(planted(shape).graph);
    expect(Math.abs(clusters - 6)).toBeLessThanOrEqual(1);
  },
);

test('twin communities that mix far more with each other than with the rest part at a finer level', async () => {
  const random = new Random(1);
  const pick = (count) => Math.floor(random.next() * count);
  const rows = Array.from({ length: 12_000 }, () => {
    const [own, draw] = [pick(8), random.next()];
    const twinned = own < 4 && draw < 0.2;
    const other = twinned ? own ^ 1 : draw > 0.9 ? pick(8) : own;
    return [`${own}-${pick(30)}`, `${other}-${pick(30)}`];
  });
  const { clusters, candidates } = await choose(graphOf(rows));
  expect([clusters, ...candidates.map((level) => level.clusters)]).toEqual([6, 6, 8]);
});

test('a node seen once is less sure of its cluster than the members that it hangs on', async () => {
  const graph = graphOf([...clique('a', 12), ...clique('b', 12), ['a-0', 'b-0'], ['a-5', 'leaf']]);
  const { assignments, confidence } = await groupNodes(await startingEmbedding(graph), graph, {
    clusters: 2,
  });
  const [leaf, member] = [graph.indexOf('leaf'), graph.indexOf('a-5')];
  expect(assignments[leaf]).toBe(assignments[member]);
  expect(confidence[leaf]).toBeGreaterThan(0.9);
  expect(confidence[leaf]).toBeLessThan(0.999);
  expect(confidence[member]).toBeGreaterThan(0.999);
});

test.each([
  { nodes: 40, events: 120 },
  { nodes: 100, events: 20_000 },
  { nodes: 1000, events: 2000 },
  { nodes: 1000, events: 10_000, skew: 0.8 },
])(
  'a random graph of $nodes nodes and $events events has no structure, even with weights',
  async (shape) => {
    const { graph } = planted({ ...shape, communities: 1 });
    const random = new Random(1);
    const weighted = graphOf(rowsOf(graph).map((row) => [...row, Math.exp(2 * random.normal())]));
    expect((await choose(graph)).hasStructure).toBe(false);
    expect((await choose(weighted)).hasStructure).toBe(false);
  },
);

testOnRealData('the start alone finds the nine classes of School', async () => {
  const graph = await readEvents(dataPath('school', 'school.txt.gz'));
  const labels = await readLabels(dataPath('school', 'node2label.txt'));
  const start = await startingEmbedding(graph);
  const { clusters } = await chooseClusterCount(start, graph);
  expect(clusters).toBe(9);
  const { assignments } = await groupNodes(start, graph, { clusters });
  expect(nmiOf({ graph, labels }, assignments)).toBeGreaterThan(0.99);
});

test('one cluster is found even where rounding gives it a modularity above 0', async () => {
  const rows = [
    [0, 1, 1e-30],
    [0, 1, 1e-30],
    [0, 1, 1],
    [0, 1, 1e-30],
    [0, 1, 1],
    [2, 0, 1],
    [0, 3, 1],
    [2, 1, 1],
    [4, 0, 1e30],
  ];
  const graph = graphFromEvents(
    rows.map(([source, target, weight], time) => ({ source, target, weight, time })),
  );
  const { assignments } = await groupNodes(await startingEmbedding(graph), graph, { clusters: 1 });
  expect([...assignments]).toEqual([0, 0, 0, 0, 0]);
});

test('where the ties allow several coarse groupings, features choose among them', async () => {
  const { graph: plain, labels } = planted({
    nodes: 600,
    events: 9000,
    communities: 6,
    mixing: 0.1,
  });
  const random = new Random(1);
  for (const sideOf of [(label) => label % 2, (label) => +(label < 3)]) {
    const sides = plain.ids.map((id) => sideOf(Number(labels.get(id))));
    const nodeFeatures = createMatrix(
      600,
      3,
      sides.flatMap((side) => [side + 0.2 * random.normal(), random.normal(), 7]),
    );
    const graph = new TemporalGraph({ ...plain, nodeFeatures });
    const { assignments } = await groupNodes(await startingEmbedding(graph), graph, {
      clusters: 2,
    });
    expect(
      nmiOf(
        { graph, labels: new Map(graph.ids.map((id, node) => [id, sides[node]])) },
        assignments,
      ),
    ).toBeGreaterThan(0.9);
  }
});
