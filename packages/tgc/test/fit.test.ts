import { kmeans } from '@driftgraph/clustering';
import { createMatrix, rowOf } from '@driftgraph/core';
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

test('communities are found where 70% of the events cross them', async () => {
  const faint = plantedGraph({
    nodes: 1000,
    events: 30_000,
    communities: 8,
    mixing: 0.7,
    skew: 0.3,
  });
  const model = await fitTgc(faint.graph, { backbone: 'none' });
  expect([model.clusterCount, model.embeddings.columns]).toEqual([8, 0]);
  expect(nmiOf(model, faint.labels)).toBeGreaterThan(0.8);
});

test('the node-level loss teaches the embedding communities that its start lacks', async () => {
  const faint = plantedGraph({ nodes: 2000, events: 20_000, communities: 40, mixing: 0.65 });
  const truth = faint.graph.ids.map((id) => faint.labels.get(id));
  const nmiWith = async (options) => {
    const { embeddings } = await fitTgc(faint.graph, { backbone: htne(), ...options });
    return scoreClustering(truth, (await kmeans(embeddings, { clusters: 40 })).assignments).nmi;
  };
  const trained = await nmiWith({});
  expect(trained).toBeGreaterThan(0.05 + (await nmiWith({ epochs: 0 })));
  expect(trained).toBeGreaterThan(0.03 + (await nmiWith({ nodeWeight: 0 })));
});

test('the batch-level loss aligns the rows of nodes that meet', async () => {
  const cosineWith = async (batchWeight) => {
    const { embeddings } = await fit({ batchWeight });
    const cosines = Array.from(graph.sources, (source, event) =>
      rowOf(embeddings, source).reduce(
        (sum, value, i) => sum + value * rowOf(embeddings, graph.targets[event])[i],
        0,
      ),
    );
    return cosines.reduce((a, b) => a + b) / cosines.length;
  };
  expect(await cosineWith(1)).toBeGreaterThan(0.005 + (await cosineWith(0)));
});

test('a long log is trained on a share of its events, unless the epochs are given', async () => {
  const long = plantedGraph({ nodes: 200, events: 400_000, communities: 4 }).graph;
  const samplesWith = async (epochs) => (await fit({ epochs, dimensions: 4 }, long)).log.samples;
  expect((await samplesWith(undefined)) / 500_000).toBeCloseTo(1, 1);
  expect(await samplesWith(1)).toBe(800_000);
});

test('nodes that changed community are embedded where they ended up, unless drift is off', async () => {
  const drifting = driftingGraph({
    nodes: 600,
    events: 18_000,
    communities: 4,
    mixing: 0.1,
    migration: 0.6,
  });
  const nmiWith = async (drift) => {
    const { embeddings } = await fit({ drift, epochs: 0 }, drifting.graph);
    return scoreClustering(
      drifting.truth.at(-1),
      (await kmeans(embeddings, { clusters: 4 })).assignments,
    ).nmi;
  };
  expect(await nmiWith(false)).toBeLessThan(0.5);
  expect(await nmiWith(true)).toBeGreaterThan(0.7);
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

test('an embedding that would not fit is narrowed, with a note, unless its width was asked for', async () => {
  const backbone = { ...htne(), memory: ({ width }) => (width > 64 ? 2 ** 33 : 0) };
  const notes = [];
  const model = await fit({ backbone, onNote: (note) => notes.push(note) });
  expect(model.embeddings.columns).toBe(64);
  expect(nmiOf(model)).toBeGreaterThan(0.95);
  expect(notes).toEqual([
    'The embedding has 64 dimensions, as 128 for 400 nodes would not fit in memory.',
  ]);
  await expect(fit({ backbone, dimensions: 128 })).rejects.toThrow('Use fewer dimensions');
});

test('a model holds one table, and takes over none that its caller holds', async () => {
  const start = createMatrix(
    400,
    8,
    Array.from({ length: 3200 }, (_, i) => Math.sin(i)),
  );
  const given = start.data.slice();
  const model = await fit({ start });
  expect(start.data).toEqual(given);
  const tables = Object.values(model.snapshot().state).filter(({ length }) => length === 3200);
  expect(tables).toEqual([model.embeddings.data]);

  const [{ embeddings }, before] = [model, model.embeddings.data.slice()];
  await model.update([{ source: graph.ids[0], target: graph.ids[1], time: graph.end }]);
  expect(embeddings.data).toEqual(before);

  const checkpoints = [];
  const whole = await fit({ checkpointSeconds: 0, onCheckpoint: (each) => checkpoints.push(each) });
  expect(bytesOf(await fit({ resume: checkpoints[3] }))).toEqual(bytesOf(whole));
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
