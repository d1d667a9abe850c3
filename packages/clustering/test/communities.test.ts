import { findCommunities } from '@driftgraph/clustering';
import { BlockModel } from '@driftgraph/clustering/internal';
import { createMatrix, Random } from '@driftgraph/core';
import { atOnce } from '@driftgraph/core/internal';
import { readEvents, readLabels } from '@driftgraph/datasets';
import { staticGraph, TemporalGraph } from '@driftgraph/temporal-graph';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { dataPath, testOnRealData } from '../../../test/real-data.ts';
import { clique, graphOf, nmiOf, planted, rowsOf } from '../../embed/test/graphs.ts';

const sum = (values) => [...values].reduce((a, b) => a + b, 0);
const mean = (values) => sum(values) / values.length;
const strayPairs = (count) => Array.from({ length: count }, (_, i) => [`s${i}`, `t${i}`]);
const smallRows = fc.array(fc.tuple(fc.nat(11), fc.nat(11)), { minLength: 1, maxLength: 60 });

function isNested({ levels }) {
  return levels.slice(1).every(({ assignments }, above) => {
    const parents = levels[above].assignments;
    const pairs = new Set(Array.from(assignments, (own, node) => `${own} ${parents[node]}`));
    return pairs.size === new Set(assignments).size;
  });
}

/** Whether each node's cluster is mostly of its own class. */
function rightNodes({ graph, labels }, assignments) {
  const counts = new Map();
  const keys = graph.ids.map((id, node) => `${assignments[node]} ${labels.get(id)}`);
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  const most = [];
  for (const [node, key] of keys.entries()) {
    most[assignments[node]] = Math.max(most[assignments[node]] ?? 0, counts.get(key));
  }
  return keys.map((key, node) => +(counts.get(key) === most[assignments[node]]));
}

test('the saving of two cliques with a bridge is that of the formula', () => {
  const pairs = staticGraph(graphOf([...clique('a', 4), ...clique('b', 4), ['a-0', 'b-0']]));
  const labels = Int32Array.of(0, 0, 0, 0, 1, 1, 1, 1);
  // Degrees 4, 3, 3, 3 on each side: their products sum to 63 within a side, and 169 across.
  const [within, across] = [63, 169].map((products) => (13 * products) / 295);
  const fit = 12 * Math.log(6 / within) + Math.log(1 / across);
  // 70 ways to choose a side, 7 sizes, 2 ways to name the sides, and a density for each.
  const cost = Math.log((70 * 7) / 2) + Math.log(7);
  expect(atOnce(BlockModel.of(pairs, { labels, count: 2 }, 1)).saving()).toBeCloseTo(fit - cost, 9);
});

test('a move or a merge changes the saving as counting afresh would', () => {
  const labelling = fc.array(fc.nat(3), { minLength: 12, maxLength: 12 });
  const holds = (rows, given, pick) => {
    const pairs = staticGraph(graphOf(rows));
    const labels = Int32Array.from(given.slice(0, pairs.nodeCount));
    const fresh = (each) => atOnce(BlockModel.of(pairs, { labels: each, count: 4 }, 1.5));
    const weightBetween = (isFrom, to) => {
      const sourceOf = (entry) => pairs.offsets.findLastIndex((offset) => offset <= entry);
      return sum(
        pairs.weights.filter((_, e) => isFrom(sourceOf(e)) && labels[pairs.neighbours[e]] === to),
      );
    };
    const node = pick % pairs.nodeCount;
    const [from, to] = [labels[node], (labels[node] + 1) % 4];
    const model = fresh(labels);
    if (labels.includes(to)) {
      const gain = model.mergeGains()(
        from,
        to,
        weightBetween((n) => labels[n] === from, to),
      );
      const merged = fresh(labels.map((label) => (label === to ? from : label)));
      expect(gain).toBeCloseTo(merged.saving() - model.saving(), 4);
    }
    model.leave(
      node,
      weightBetween((n) => n === node, from),
    );
    model.enter(
      node,
      to,
      weightBetween((n) => n === node, to),
    );
    expect(model.saving()).toBeCloseTo(fresh(labels.with(node, to)).saving(), 4);
  };
  fc.assert(fc.property(smallRows, labelling, fc.nat(11), holds), { seed: 1, numRuns: 200 });
});

test('any small graph gets nested levels, and posteriors from 0 to 1', () => {
  const holds = async (rows, pick) => {
    const graph = graphOf(rows);
    for (const clusters of ['auto', 1 + (pick % graph.nodeCount)]) {
      const found = await findCommunities(graph, { clusters });
      expect(isNested(found)).toBe(true);
      expect(found.levels[found.level].assignments).toEqual(found.assignments);
      expect(new Set(found.assignments).size).toBe(
        clusters === 'auto' ? found.clusterCount : clusters,
      );
      expect(found.confidence.every((share) => share > 0 && share <= 1)).toBe(true);
    }
  };
  return fc.assert(fc.asyncProperty(smallRows, fc.nat(11), holds), { seed: 1, numRuns: 150 });
});

test('there is no cap on K', async () => {
  const labelled = planted({ nodes: 3000, events: 30_000, communities: 150, mixing: 0.2 });
  const { clusterCount, assignments } = await findCommunities(labelled.graph);
  expect(clusterCount).toBe(150);
  expect(nmiOf(labelled, assignments)).toBeGreaterThan(0.99);
});

test('groups within groups are two levels, and either can be chosen', async () => {
  const random = new Random(1);
  const rows = Array.from({ length: 20_000 }, () => {
    const [own, draw] = [random.below(32), random.next()];
    const other = draw < 0.7 ? own : draw < 0.95 ? (own & ~7) + random.below(8) : random.below(32);
    return [`${own}-${random.below(25)}`, `${other}-${random.below(25)}`];
  });
  const graph = graphOf(rows);
  const usual = await findCommunities(graph);
  expect(usual.levels.map(({ clusterCount }) => clusterCount)).toEqual([4, 32]);
  expect([usual.level, isNested(usual)]).toEqual([1, true]);
  const coarse = await findCommunities(graph, { level: 0 });
  expect(coarse.assignments).toEqual(usual.levels[0].assignments);
  const labels = new Map(graph.ids.map((id) => [id, Number.parseInt(id, 10) >> 3]));
  expect(nmiOf({ graph, labels }, coarse.assignments)).toBe(1);
  await expect(findCommunities(graph, { level: 2 })).rejects.toThrow(
    '0 with 4 clusters, 1 with 32',
  );
});

test.each([
  { nodes: 3000, events: 12_000, communities: 4, mixing: 0.3 },
  { nodes: 3000, events: 24_000, communities: 10, mixing: 0.55, skew: 0.7 },
])(
  'nodes of confidence p are right about p of the time, among $communities faint groups',
  async (shape) => {
    const labelled = planted(shape);
    const { assignments, confidence } = await findCommunities(labelled.graph);
    const right = rightNodes(labelled, assignments);
    const gaps = new Float64Array(10);
    for (const [node, share] of confidence.entries())
      gaps[Math.min(9, Math.floor(10 * share))] += share - right[node];
    expect(mean(right)).toBeLessThan(0.95);
    expect(sum(gaps.map(Math.abs)) / right.length).toBeLessThan(0.05);
  },
);

test('noise cut into K is said to be noise, with even clusters and the confidence of a guess', async () => {
  const { graph } = planted({ nodes: 2000, events: 3000, communities: 1, skew: 0.9 });
  const { hasStructure, confidence, assignments } = await findCommunities(graph, { clusters: 10 });
  expect(hasStructure).toBe(false);
  expect(Math.max(...confidence)).toBeCloseTo(0.1, 5);
  expect(assignments.filter((cluster) => cluster === 0).length).toBeLessThan(0.3 * graph.nodeCount);
});

test('ties that meet again and again are not taken for communities', async () => {
  const random = new Random(1);
  const repeated = (graph) =>
    graphOf(rowsOf(graph).flatMap((row) => Array(1 + random.below(30)).fill(row)));
  const [noise, groups] = [1, 4].map((communities) =>
    planted({ nodes: 600, events: 3000, communities, mixing: 0.15 }),
  );
  expect((await findCommunities(repeated(noise.graph))).hasStructure).toBe(false);
  const { clusterCount, strays } = await findCommunities(repeated(groups.graph));
  expect(clusterCount - strays.parts).toBe(4);
});

test('each part with no path to the rest is its own community, or a guess if K leaves no room', async () => {
  const { graph: main, labels } = planted({ nodes: 400, events: 6000, communities: 4 });
  const graph = graphOf([...rowsOf(main), ...strayPairs(300)]);
  const [free, given] = [
    await findCommunities(graph),
    await findCommunities(graph, { clusters: 4 }),
  ];
  expect([free.clusterCount, free.strays]).toEqual([304, { parts: 300, nodes: 600 }]);
  expect(nmiOf({ graph, labels }, given.assignments)).toBeGreaterThan(0.98);
  expect(given.confidence[graph.indexOf('s7')]).toBeLessThanOrEqual(1 / 4);
  const roomy = graphOf([...rowsOf(main), ...strayPairs(1)]);
  const { assignments } = await findCommunities(roomy, { clusters: 5 });
  expect(roomy.ids.filter((_, node) => assignments[node] === 4)).toEqual(['s0', 't0']);
});

test('useless features cost nothing, and useful ones join the ties', async () => {
  const labelled = planted({ nodes: 1500, events: 6000, communities: 4, mixing: 0.3 });
  const { graph, labels } = labelled;
  // One seed's NMI is 0.01 from the mean, as a rule.
  const meanNmi = async (described) => {
    let sum = 0;
    for (let seed = 0; seed < 8; seed++)
      sum += nmiOf(labelled, (await findCommunities(described, { seed })).assignments);
    return sum / 8;
  };
  const nmiWith = async (strength) => {
    const random = new Random(1);
    const nodeFeatures = createMatrix(
      graph.nodeCount,
      8,
      graph.ids.flatMap((id) =>
        Array.from(
          { length: 8 },
          (_, i) => 1e4 + random.normal() + strength * +(i === Number(labels.get(id))),
        ),
      ),
    );
    return meanNmi(new TemporalGraph({ ...graph, nodeFeatures }));
  };
  const alone = await meanNmi(graph);
  expect(await nmiWith(0)).toBeGreaterThan(alone - 0.015);
  expect(await nmiWith(2)).toBeGreaterThan(alone + 0.1);
});

test('negative events never draw nodes together', async () => {
  const enemies = Array.from({ length: 400 }, (_, i) => [`a-${i % 8}`, `b-${(i >> 3) % 8}`, -5]);
  const friends = [...clique('a', 8), ...clique('b', 8), ['a-0', 'b-0']].map((row) => [...row, 1]);
  const graph = graphOf([...friends, ...enemies]);
  const { assignments } = await findCommunities(graph);
  expect(nmiOf({ graph, labels: new Map(graph.ids.map((id) => [id, id[0]])) }, assignments)).toBe(
    1,
  );
});

for (const [name, least] of [
  ['lfr', 0.99],
  ['lfr-uneven', 0.94],
  ['repeated-ties', 0.75],
]) {
  testOnRealData(`the planted graph ${name} is found with an NMI of ${least}`, async () => {
    const graph = await readEvents(dataPath('planted', name, 'events.csv.gz'));
    const labels = await readLabels(dataPath('planted', name, 'labels.csv'));
    expect(nmiOf({ graph, labels }, (await findCommunities(graph)).assignments)).toBeGreaterThan(
      least,
    );
  });
}
