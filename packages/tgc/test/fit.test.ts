import { createMatrix } from '@driftgraph/core';
import { driftingGraph, loadDataset, plantedGraph } from '@driftgraph/datasets';
import { scoreClustering } from '@driftgraph/eval';
import { htne } from '@driftgraph/htne';
import { graphFromColumns, graphFromEvents } from '@driftgraph/temporal-graph';
import { fitTgc, TgcModel } from '@driftgraph/tgc';
import { expect, test } from 'vitest';
import { testOnRealData } from '../../../test/real-data.ts';

const { graph, labels } = plantedGraph({ nodes: 400, events: 6000, communities: 4, mixing: 0.2 });
const fit = (options = {}, events = graph) =>
  fitTgc(events, { backbone: htne(), clusters: 4, epochs: 3, ...options });
const nmiOf = (model, truth = labels) =>
  scoreClustering(
    [...truth.values()],
    [...truth.keys()].map((id) => model.clusterOf(id)),
  ).nmi;
const bytesOf = (model) =>
  Object.values(model.snapshot().state).map((array) =>
    Buffer.from(array.buffer, array.byteOffset, array.byteLength).toString('base64'),
  );
const pairsOf = (text) =>
  text.split(' ').map(([source, target], time) => ({ source, target, time }));

test.each(['default', 'paper'])(
  'the %s preset finds planted communities, and its loss falls',
  async (preset) => {
    const model = await fit({ preset });
    expect(nmiOf(model)).toBeGreaterThan(0.95);
    expect(model.log.samples).toBe(3 * 2 * 6000);
    expect(model.log.losses[2].temporal).toBeLessThan(model.log.losses[0].temporal);
  },
);

test.each(['default', 'paper'])(
  'the %s preset gives the same bytes on 1, 2 and 3 threads',
  async (preset) => {
    const one = bytesOf(await fit({ preset, threads: 1, dimensions: 37 }));
    for (const threads of [2, 3])
      expect(bytesOf(await fit({ preset, threads, dimensions: 37 }))).toEqual(one);
    expect(bytesOf(await fit({ preset, seed: 1, dimensions: 37 }))).not.toEqual(one);
  },
);

test('shifting or rescaling all times leaves the clusters as they were', async () => {
  const blurred = plantedGraph({ nodes: 400, events: 3000, communities: 4, mixing: 0.45 }).graph;
  const { assignments } = await fit({}, blurred);
  for (const change of [
    (time) => time + 1.7e9,
    (time) => time / 86_400,
    (time) => 1e12 * time - 5,
  ]) {
    const changed = graphFromColumns({ ...blurred, times: blurred.times.map(change) });
    expect((await fit({}, changed)).assignments).toEqual(assignments);
  }
});

test.each([
  ['one event', pairsOf('ab')],
  ['only self-loops', pairsOf('aa bb')],
  ['one timestamp', pairsOf('ab bc ca').map((event) => ({ ...event, time: 7 }))],
  ['weights of zero', pairsOf('ab bc').map((event) => ({ ...event, weight: 0 }))],
  [
    'huge and tiny weights',
    pairsOf('ab bc cd').map((event, i) => ({ ...event, weight: 10 ** (30 * i - 30) })),
  ],
  [
    'a star',
    Array.from({ length: 3000 }, (_, time) => ({ source: 'hub', target: time % 500, time })),
  ],
])('a graph of %s trains to finite rows, directed or not', async (_, events) => {
  for (const directed of [false, true]) {
    const model = await fit(
      { clusters: 2 },
      graphFromEvents(events, { directed, nodes: ['alone'] }),
    );
    expect(model.embeddings.data.every(Number.isFinite)).toBe(true);
    expect(new Set(model.assignments)).toEqual(new Set([0, 1]));
  }
});

test('training improves on its start where the communities are faint', async () => {
  const faint = plantedGraph({
    nodes: 1000,
    events: 30_000,
    communities: 8,
    mixing: 0.7,
    skew: 0.3,
  });
  // Coarse times make ties, which must not pass for drift.
  const events = graphFromColumns({
    ...faint.graph,
    times: faint.graph.times.map((time) => Math.floor(time / 3000)),
  });
  const nmiAfter = async (epochs) =>
    nmiOf(await fitTgc(events, { backbone: htne(), clusters: 8, epochs }), faint.labels);
  expect(await nmiAfter(undefined)).toBeGreaterThan(0.1 + (await nmiAfter(0)));
});

test('training stops early where the clusters are clear, unless the epochs are given', async () => {
  const epochsAt = async (mixing, epochs?) => {
    const sparse = plantedGraph({ nodes: 600, events: 3000, communities: 4, mixing }).graph;
    return (await fit({ epochs }, sparse)).log.losses.length;
  };
  // Ten visits to a node in each epoch, and 60 at most.
  expect([await epochsAt(0.05), await epochsAt(0.7), await epochsAt(0.05, 6)]).toEqual([1, 6, 6]);
});

test('nodes that changed community are put where they ended up', async () => {
  const drifting = driftingGraph({
    nodes: 600,
    events: 18_000,
    communities: 4,
    mixing: 0.1,
    migration: 0.6,
  });
  const nmiAfter = async (epochs) =>
    scoreClustering(drifting.truth.at(-1), (await fit({ epochs }, drifting.graph)).assignments).nmi;
  expect(await nmiAfter(0)).toBeLessThan(0.5);
  expect(await nmiAfter(undefined)).toBeGreaterThan(0.7);
});

test('a new node with no path to a known one has the confidence of a guess, until it has one', async () => {
  const model = await fit({ epochs: 1 });
  const confidenceAfter = async (...events) => {
    await model.update(graphFromEvents(events));
    return model.confidence[model.graph.indexOf('x')];
  };
  expect(await confidenceAfter({ source: 'x', target: 'y', time: 7000 })).toBe(0.25);
  expect(await confidenceAfter({ source: 'n1', target: 'n2', time: 7001 })).toBe(0.25);
  expect(await confidenceAfter({ source: 'x', target: 'n2', time: 7002 })).toBeGreaterThan(0.25);
});

test('bad options are refused before any work', async () => {
  const refuse = (options) =>
    expect(fit({ ...options, onProgress: () => expect.unreachable() })).rejects;
  await refuse({ clusters: 401 }).toThrow('only 400 nodes');
  await refuse({ epochs: -1 }).toThrow('epochs');
  await refuse({ preset: 'best' }).toThrow('default, paper');
  await refuse({ start: createMatrix(3, 8) }).toThrow('each of 400 nodes');
  await refuse({ backbone: { ...htne(), memory: () => 2 ** 33 } }).toThrow(/needs about 8.0 GiB/);
});

test('a loss that stops being finite is an error', async () => {
  await expect(fit({ learningRate: 1e30 })).rejects.toThrow('diverged');
});

test('an aborted run resumes from its checkpoint to the same bytes', async () => {
  const checkpoints = [];
  const stop = new AbortController();
  const onCheckpoint = (checkpoint) => {
    if (checkpoints.push(checkpoint) === 30) stop.abort();
  };
  await expect(fit({ signal: stop.signal, onCheckpoint, checkpointSeconds: 0 })).rejects.toThrow(
    'aborted',
  );
  const whole = await fit();
  for (const resume of [checkpoints[3], checkpoints.at(-1)]) {
    const resumed = await fit({ resume });
    expect(bytesOf(resumed)).toEqual(bytesOf(whole));
    expect(resumed.log).toEqual(whole.log);
  }
  await expect(fit({ resume: checkpoints[0], epochs: 4 })).rejects.toThrow('other data or options');
});

test('an update places new nodes, takes late events, keeps cluster ids and counts nothing twice', async () => {
  const events = Array.from(graph.times, (time, i) => ({
    source: graph.ids[graph.sources[i]],
    target: graph.ids[graph.targets[i]],
    time,
  }));
  const newcomers = new Set(graph.ids.filter((_, node) => node % 10 === 0));
  const isLate = ({ source, target }) => newcomers.has(source) || newcomers.has(target);
  const before = await fit({}, graphFromEvents(events.filter((event) => !isLate(event))));
  const late = graphFromEvents(events.filter(isLate));
  const model = TgcModel.restore(before.snapshot(), htne());

  const summary = await model.update(late);
  expect(summary).toMatchObject({ newNodes: 40, newEvents: late.eventCount });
  expect(nmiOf(model)).toBeGreaterThan(0.97);
  const moved = before.graph.ids.filter((id) => model.clusterOf(id) !== before.clusterOf(id));
  expect(moved.length).toBe(summary.moved);
  expect(moved.length).toBeLessThan(4);

  const bytes = bytesOf(model);
  expect(await model.update(late)).toEqual({ newEvents: 0, newNodes: 0, moved: 0 });
  expect(bytesOf(model)).toEqual(bytes);
});

for (const [name, clusters, least] of [
  ['school', 9, 0.99],
  ['dblp', 10, 0.375],
]) {
  testOnRealData(`the defaults reach an NMI of ${least} on ${name}`, async () => {
    const data = await loadDataset(name);
    const model = await fitTgc(data.graph, { backbone: htne(), clusters });
    expect(nmiOf(model, data.labels)).toBeGreaterThanOrEqual(least);
  });
}
