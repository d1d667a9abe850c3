import { scoreLinks, splitByTime, train } from '@driftgraph/backbone';
import { randomStart, resolveSettings } from '@driftgraph/backbone/internal';
import { createMatrix, Random } from '@driftgraph/core';
import {
  createBatch,
  createSampler,
  fillBatch,
  graphFromEvents,
  TemporalGraph,
} from '@driftgraph/temporal-graph';
import { expect, test } from 'vitest';

function randomGraph(nodes, length, directed = false) {
  const random = new Random(1);
  const events = Array.from({ length }, (_, time) => ({
    source: time % nodes,
    target: (time + 1 + random.below(nodes - 1)) % nodes,
    time,
  }));
  return graphFromEvents(events, { directed });
}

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
  const graph = randomGraph(12, 60, true);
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

/** What TGN and TREND must do beyond the conformance suite. */
export function testNeuralBackbone(backbone, tf) {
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
    const graph = randomGraph(10, 100);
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

  test('scoring links leaves the encoder as it was', async () => {
    const split = splitByTime(randomGraph(20, 400));
    const { encoder, settings } = await create(backbone, split.training, { epochs: 1 });
    await train(encoder, split.training, { settings, threads: 1 });
    const scores = await scoreLinks(encoder, split, { candidates: 1 });
    expect(await scoreLinks(encoder, split, { candidates: 1 })).toEqual(scores);
    encoder.dispose();
  });
}
