import {
  predictLinks,
  randomStart,
  resolveSettings,
  scoreLinks,
  splitByTime,
  train,
} from '@driftgraph/backbone';
import { createMatrix, Random } from '@driftgraph/core';
import { plantedGraph } from '@driftgraph/datasets';
import { scoreClustering } from '@driftgraph/eval';
import { htne } from '@driftgraph/htne';
import {
  createBatch,
  createSampler,
  fillBatch,
  graphFromEvents,
  TemporalGraph,
} from '@driftgraph/temporal-graph';
import { tf } from '@driftgraph/tensor';
import { fitTgc } from '@driftgraph/tgc';
import { tgn } from '@driftgraph/tgn';
import { trend } from '@driftgraph/trend';
import { describe, expect, test } from 'vitest';

const NEURAL = [
  tgn({ width: 8, neighbours: 3 }),
  trend({ width: 8, neighbours: 3, dynamicsWeight: 1, adaptationWeight: 0.3 }),
];

async function create(backbone, graph, given = {}) {
  const settings = resolveSettings(graph, backbone, 'default', given);
  const start = randomStart(graph.nodeCount, 1, 4);
  const encoder = await backbone.create({
    graph,
    start,
    settings,
    preset: 'default',
    seed: 1,
    threads: 1,
  });
  return { encoder, settings };
}

/** A small directed graph with two features on each node and event, as `unit` × a normal draw. */
function withFeatures(unit = 1) {
  const { graph } = plantedGraph({ nodes: 12, events: 60, communities: 2, directed: true });
  const random = new Random(1);
  const draw = (rows) =>
    createMatrix(
      rows,
      2,
      Array.from({ length: 2 * rows }, () => unit * random.normal()),
    );
  return new TemporalGraph({ ...graph, nodeFeatures: draw(12), eventFeatures: draw(60) });
}

async function embed(backbone, graph) {
  const { encoder } = await create(backbone, graph);
  const { data } = await encoder.embeddings();
  encoder.dispose();
  return data;
}

const farthest = (a, b) => Math.max(...a.map((value, i) => Math.abs(value - b[i])));

describe.each(NEURAL.map((backbone) => [backbone.name, backbone]))('%s', (_name, backbone) => {
  test("each parameter's gradient, with an extra loss, agrees with finite differences", async () => {
    const graph = withFeatures();
    const { encoder } = await create(backbone, graph, { batchSize: 10 });
    const batch = createBatch(6, 1, 2);
    batch.size = 6;
    fillBatch(createSampler(graph, { order: 'time', negativeSharing: 1 }), batch, 50, 0, 0, 6);
    // The extra loss is half the square of the first source's row.
    let extra = 0;
    const extraLoss = {
      gradient(_batch, table, [row]) {
        const values = table.data.slice(4 * row, 4 * row + 4);
        extra = values.reduce((sum, value) => sum + value ** 2 / 2, 0);
        return { rows: Int32Array.of(row), values };
      },
    };
    const lossAt = async (state) => {
      await encoder.restore(state);
      return (await encoder.step(batch, { learningRate: 0, seed: 1, extraLoss })) + extra;
    };
    // Larger last layers than at the start, so that no gradient drowns in rounding.
    const initial = await encoder.save();
    for (const name of Object.keys(initial).filter((key) =>
      /^(output|layer2).*weights/.test(key),
    )) {
      initial[name] = initial[name].map((value) => 10 * value);
    }
    await lossAt(initial);
    const state = await encoder.save();
    const names = Object.keys(state).filter((name) => state[`adam.mean.${name}`]);
    expect(names.length).toBeGreaterThan(15);
    for (const name of names) {
      // Adam's first mean is a tenth of the gradient.
      const gradient = state[`adam.mean.${name}`].map((mean) => 10 * mean);
      const norm = Math.hypot(...gradient);
      const along = (step) =>
        lossAt({
          ...state,
          [name]: state[name].map((value, i) => value + (step * gradient[i]) / norm),
        });
      // Short where the slope is steep, to cross no kink.
      const step = 1e-3 / Math.max(norm, 1);
      const slope = ((await along(step)) - (await along(-step))) / (2 * step);
      expect(Math.abs(slope - norm), name).toBeLessThan(0.02 * norm + 0.003);
    }
    encoder.dispose();
  });

  test('1,000 steps leak no tensors, and disposal frees the rest', async () => {
    const { graph } = plantedGraph({ nodes: 10, events: 100, communities: 2 });
    const before = tf.memory().numTensors;
    const { encoder, settings } = await create(backbone, graph, { batchSize: 2, epochs: 10 });
    const held = tf.memory().numTensors;
    expect((await train(encoder, graph, { settings, threads: 1 })).steps).toBe(1000);
    await encoder.embeddings();
    expect(tf.memory().numTensors).toBe(held);
    encoder.dispose();
    expect(tf.memory().numTensors).toBe(before);
  });

  test('node features count, but their unit does not', async () => {
    const graph = withFeatures();
    const plain = await embed(backbone, graph);
    expect(farthest(plain, await embed(backbone, withFeatures(1e6)))).toBeLessThan(1e-5);
    const nodeFeatures = createMatrix(12, 2, graph.nodeFeatures.data.toReversed());
    expect(
      farthest(plain, await embed(backbone, new TemporalGraph({ ...graph, nodeFeatures }))),
    ).toBeGreaterThan(1e-3);
  });

  test('fitTgc finds planted communities with it, and updates the model', async () => {
    const { graph, labels } = plantedGraph({ nodes: 90, events: 1500, communities: 3 });
    const model = await fitTgc(graph, {
      backbone,
      clusters: 3,
      dimensions: 16,
      epochs: 2,
      threads: 1,
    });
    const truth = graph.ids.map((id) => labels.get(id));
    expect(scoreClustering(truth, model.assignments).nmi).toBeGreaterThan(0.95);
    const friends = graph.ids.filter((id) => labels.get(id) === '0').slice(0, 8);
    const events = friends.map((target, i) => ({ source: 'new', target, time: 1500 + i }));
    await model.update(graphFromEvents(events), { threads: 1 });
    expect(model.clusterOf('new')).toBe(model.clusterOf(friends[0]));
  });
});

describe.each([htne(), ...NEURAL].map((backbone) => [backbone.name, backbone]))(
  '%s',
  (_name, backbone) => {
    test('on events drawn at random, average precision is at chance, and the same twice', async () => {
      const { graph } = plantedGraph({ nodes: 50, events: 4000, communities: 1 });
      const split = splitByTime(graph);
      const { encoder, settings } = await create(backbone, split.training, { epochs: 2 });
      await train(encoder, split.training, { settings, threads: 1 });
      const scores = await scoreLinks(encoder, split, { candidates: 1 });
      expect(Math.abs(scores.test.averagePrecision - 0.5)).toBeLessThan(0.05);
      expect(await scoreLinks(encoder, split, { candidates: 1 })).toEqual(scores);
      encoder.dispose();
    });
  },
);

test('TGN learns from event features who comes back', async () => {
  // In each round half of the users get a good item, and only those return for the prize.
  const random = new Random(2);
  const events = [];
  for (let round = 0; round < 60; round++) {
    for (let item = 0; item < 20; item++) {
      const good = random.below(2);
      events.push({ source: 'critic', target: `item${item}`, time: 2 * round, features: [good] });
      if (good)
        events.push({ source: 'buyer', target: `item${item}`, time: 2 * round + 1, features: [0] });
    }
  }
  const aucOf = async (given) => {
    const options = {
      backbone: tgn({ width: 16, neighbours: 2 }),
      batchSize: 10,
      epochs: 2,
      horizon: 1,
      learningRate: 0.01,
    };
    const start = ({ nodeCount }) => randomStart(nodeCount, 0, 8);
    return (await predictLinks(graphFromEvents(given), { ...options, start, candidates: 1 })).test
      .auc;
  };
  const blind = await aucOf(events.map((event) => ({ ...event, features: undefined })));
  expect(await aucOf(events)).toBeGreaterThan(blind + 0.1);
});
