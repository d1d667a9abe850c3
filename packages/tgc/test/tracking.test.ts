import { InputError, Random } from '@driftgraph/core';
import {
  type DriftingOptions,
  driftingGraph,
  readEvents,
  readLabels,
  readTimeline,
} from '@driftgraph/datasets';
import { scoreClustering } from '@driftgraph/eval';
import { graphFromColumns, graphFromEvents, type TemporalGraph } from '@driftgraph/temporal-graph';
import {
  type CommunityTimeline,
  restoreTimeline,
  type TrackOptions,
  trackCommunities,
} from '@driftgraph/tgc';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { dataPath, testOnRealData } from '../../../test/real-data.ts';

const mean = (values: number[]) => values.reduce((sum, value) => sum + value) / values.length;

function nmiByWindow(
  { windows }: CommunityTimeline,
  truthOf: (window: number, node: number) => unknown,
) {
  return windows.map(({ assignments }, window) => {
    const nodes = [...assignments.keys()].filter(
      (n) => assignments[n] >= 0 && truthOf(window, n) !== -1,
    );
    return scoreClustering(
      nodes.map((n) => String(truthOf(window, n))),
      nodes.map((n) => assignments[n]),
    ).nmi;
  });
}

async function trackPlanted(planted: DriftingOptions, options: TrackOptions = {}) {
  const { graph, truth } = driftingGraph({ nodes: 400, windows: 8, mixing: 0.25, ...planted });
  const timeline = await trackCommunities(graph, { windows: truth.length, threads: 1, ...options });
  const events = timeline.changes.filter(({ kind }) => kind !== 'move');
  return {
    nmi: mean(nmiByWindow(timeline, (window, node) => truth[window][node])),
    events: events.map(({ kind, window }) => `${kind} ${window}`),
    moves: timeline.changes.length - events.length,
    timeline,
  };
}

const recordsOf = ({ ids, sources, targets, times }: TemporalGraph) =>
  Array.from(times, (time, event) => ({
    source: ids[sources[event]],
    target: ids[targets[event]],
    time,
  }));

const rowsOf = ({ ids }: TemporalGraph, { windows }: CommunityTimeline, count: number) =>
  windows.slice(0, count).map(({ start, end, assignments }) => ({
    start,
    end,
    rows: ids.flatMap((id, node) => (assignments[node] < 0 ? [] : [[id, assignments[node]]])),
  }));

const LIFE_CYCLE: DriftingOptions = {
  nodes: 480,
  communities: 6,
  windows: 10,
  changes: [
    { kind: 'birth', window: 2, community: 5 },
    { kind: 'merge', window: 4, community: 1, into: 0 },
    { kind: 'split', window: 6, community: 2 },
    { kind: 'death', window: 8, community: 3 },
  ],
};

test.each([{}, { clusters: 6 }])(
  'planted changes are found in their windows, with %j',
  async (options) => {
    const { events, nmi } = await trackPlanted(LIFE_CYCLE, options);
    expect(events).toEqual(['birth 2', 'merge 4', 'split 6', 'death 8']);
    expect(nmi).toBeGreaterThan(0.96);
  },
);

test('a causal run finds the same changes, the death by its silence', async () => {
  const { events } = await trackPlanted({ ...LIFE_CYCLE, events: 30_000 }, { causal: true });
  expect(events).toEqual(['birth 2', 'merge 4', 'split 6', 'death 8']);
});

test.each([0, 1, 2])('two communities can become one, and two again (seed %i)', async (seed) => {
  const changes = [
    { kind: 'merge', window: 3, community: 1, into: 0 },
    { kind: 'split', window: 6, community: 0 },
  ] as const;
  const { events } = await trackPlanted(
    { nodes: 200, communities: 2, mixing: 0.2, changes },
    { seed },
  );
  expect(events).toEqual(['merge 3', 'split 6']);
});

test('a graph that does not change reports almost nothing', async () => {
  const { events, moves } = await trackPlanted({ migration: 0, events: 8000 });
  expect(events).toEqual([]);
  expect(moves).toBeLessThan(3);
});

test.each([false, true])('a random graph is one community, with causal %s', async (causal) => {
  const { timeline } = await trackPlanted({ communities: 1 }, { causal });
  expect([timeline.clusterCount, timeline.hasStructure]).toEqual([1, false]);
});

const shuffled = (graph) =>
  graphFromColumns({ ...graph, times: new Random(1).shuffle(graph.times.slice()) });

test.each([false, true])(
  'ties that repeat, and nodes that keep to two groups, are no change, with causal %s',
  async (causal) => {
    const random = new Random(1);
    const { graph } = driftingGraph({ nodes: 400, events: 2400, migration: 0.5 });
    const repeated = recordsOf(graph).flatMap((event) => Array(1 + random.below(20)).fill(event));
    const { changes } = await trackCommunities(shuffled(graphFromEvents(repeated)), {
      windows: 10,
      causal,
    });
    expect(changes.length).toBeLessThanOrEqual(4);
  },
);

test('a node moves only in a window in which it has an event, and sure moves are true ones', async () => {
  const { graph, truth } = driftingGraph({
    nodes: 400,
    events: 12_000,
    windows: 20,
    migration: 0.6,
  });
  const { windows, changes } = await trackCommunities(graph, { windows: 20 });
  for (const { window, node } of changes) {
    expect(
      graph.window(windows[window].start, windows[window].end + +(window === 19)).degrees()[node],
    ).toBeGreaterThan(0);
  }
  const sure = changes.filter(({ confidence }) => confidence > 0.9);
  expect(sure.length).toBeGreaterThan(20);
  expect(
    sure.filter(({ node }) => truth.some((labels) => labels[node] !== truth[0][node])).length,
  ).toBeGreaterThan(0.9 * sure.length);
});

test.each([false, true])(
  'later and late events keep the ids, and finished windows if causal is %s',
  async (causal) => {
    const records = recordsOf(driftingGraph({ nodes: 200, events: 8000, migration: 0.3 }).graph);
    const first = await trackCommunities(records.slice(0, 5000), { every: 1000, causal });
    const late = [{ source: 'stranger', target: 'n1', time: 1500 }];
    const { windows } = await restoreTimeline(first.snapshot()).withEvents([
      ...late,
      ...records.slice(5000),
    ]);
    expect(windows).toHaveLength(8);
    for (const [window, { assignments }] of first.windows.slice(0, 4).entries()) {
      const changed = assignments.filter((id, node) => windows[window].assignments[node] !== id);
      expect(changed.length).toBeLessThanOrEqual(causal ? 0 : 10);
    }
  },
);

for (const file of ['collegemsg/CollegeMsg.txt.gz', 'dyglib-enron/events.csv.gz']) {
  testOnRealData(
    `${file} with shuffled times has changes for at most 1% of its nodes`,
    async () => {
      const graph = shuffled(await readEvents(dataPath(file)));
      expect((await trackCommunities(graph, { windows: 20 })).changes.length).toBeLessThanOrEqual(
        graph.nodeCount / 100,
      );
    },
  );
}

test('the smoothing follows the data: restless nodes are followed too', async () => {
  const { nmi, moves } = await trackPlanted({ migration: 1, events: 25_000 });
  expect(nmi).toBeGreaterThan(0.93);
  expect(moves).toBeGreaterThan(300);
});

test('empty windows repeat the one before, and ids carry across them', async () => {
  const { graph: busy } = driftingGraph({ nodes: 100, events: 4000, migration: 0 });
  const graph = graphFromEvents(
    recordsOf(busy).map((event) => ({
      ...event,
      time: event.time + (event.time < 2000 ? 0 : 3000),
    })),
  );
  for (const causal of [false, true]) {
    const { windows, changes, clusterCount } = await trackCommunities(graph, {
      every: 1000,
      causal,
    });
    expect(windows.map(({ eventCount }) => eventCount)).toEqual([1000, 1000, 0, 0, 0, 1000, 1000]);
    expect(windows[6].assignments).toEqual(windows[3].assignments);
    expect({ changes, clusterCount }).toEqual({ changes: [], clusterCount: 4 });
  }
});

test.each([{ every: 1000 }, { every: 64 }, { every: 1000, clusters: 4 }])(
  'in a causal run, changing later events changes no earlier window, with %j',
  async (options) => {
    const planted = (seed: number) =>
      recordsOf(driftingGraph({ nodes: 200, events: 4000, mixing: 0.4, seed }).graph);
    const [given, other] = [planted(1), planted(2)];
    const past = given.slice(0, 2000);
    // The newcomers' ids sort first, so every node's number changes too.
    const otherFuture = other
      .slice(2000)
      .map((event, i) => ({ ...event, source: `a${i % 9}`, weight: 50 }));
    const count = Math.floor(2000 / options.every);
    const results = [];
    for (const events of [past, given, [...past, ...otherFuture]]) {
      const graph = graphFromEvents(events);
      const timeline = await trackCommunities(graph, { ...options, causal: true, threads: 1 });
      const changes = timeline.changes
        .filter(({ window }) => window < count)
        .map((change) => ({ ...change, node: graph.ids[change.node ?? -1] }));
      results.push({ rows: rowsOf(graph, timeline, count), changes });
    }
    expect(new Set(results[0].rows.at(-1).rows.map(([, id]) => id)).size).toBeGreaterThan(1);
    expect(results[1]).toEqual(results[0]);
    expect(results[2]).toEqual(results[0]);
  },
);

test('any graph gets a community for each node from its first event to its last, within K', async () => {
  const event = fc.record({
    source: fc.nat(14),
    target: fc.nat(14),
    time: fc.nat(30),
    weight: fc.constantFrom(0, 1, 1, 1e-30, 1e30),
  });
  const settings = fc.record({
    every: fc.integer({ min: 1, max: 31 }),
    clusters: fc.constantFrom('auto' as const, 1, 2, 3),
    causal: fc.boolean(),
  });
  const events = fc.array(event, { minLength: 1, maxLength: 80, size: 'max' });
  const property = fc.asyncProperty(events, settings, async (records, options) => {
    const graph = graphFromEvents(records, { nodes: ['idle', 'x', 'y'] });
    const { windows, pathOf } = await trackCommunities(graph, { ...options, threads: 1 });
    for (const id of graph.ids) {
      const own = records.filter(({ source, target }) => [source, target].includes(Number(id)));
      const listed = windows.map(
        ({ start, end }) =>
          own.some(({ time }) => time < end) &&
          (options.causal || own.some(({ time }) => time >= start)),
      );
      expect(pathOf(id)?.map((cluster) => cluster >= 0)).toEqual(listed);
    }
    const most = Math.max(
      ...windows.map((w) => new Set(w.assignments.filter((id) => id >= 0)).size),
    );
    if (options.clusters !== 'auto') expect(most).toBeLessThanOrEqual(options.clusters);
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test('windows of clock lengths start on the clock, and decimal lengths on their decimals', async () => {
  const startsOf = async (times: number[], options: TrackOptions) => {
    const graph = graphFromEvents(times.map((time) => ({ source: 'a', target: 'b', time })));
    const { windows } = await trackCommunities(graph, options);
    return windows.map(({ start, eventCount }) => [start, eventCount]);
  };
  expect(await startsOf([4000, 7200], { every: 3600 })).toEqual([
    [3600, 1],
    [7200, 1],
  ]);
  expect(await startsOf([4000, 7200], { every: 3600, origin: 100 })).toEqual([[3700, 2]]);
  expect(await startsOf([1991, 1996], { every: 5 })).toEqual([
    [1991, 1],
    [1996, 1],
  ]);
  expect((await startsOf([0, 0.3], { every: 0.1 })).at(-1)).toEqual([0.3, 1]);
  expect(await startsOf([0, 5, 10], { windows: 2 })).toEqual([
    [0, 1],
    [5, 2],
  ]);
});

test.each([
  [{}, 'either'],
  [{ windows: 2, every: 2 }, 'either'],
  [{ every: 0 }, 'above 0'],
  [{ every: 1e-6 }, 'longer windows'],
  [{ windows: 2, clusters: 3 }, 'from 1 to 2'],
])('the options %j are refused', async (options, message) => {
  const graph = graphFromEvents([1, 2].map((time) => ({ source: 'a', target: 'b', time })));
  const error = await trackCommunities(graph, options).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toContain(message);
});

test('nodes that only meet themselves still get a community', async () => {
  const graph = graphFromEvents(['a', 'b'].map((id) => ({ source: id, target: id, time: 1 })));
  const { pathOf } = await trackCommunities(graph, { windows: 1, clusters: 2 });
  expect([pathOf('a'), pathOf('b'), pathOf('c')]).toEqual([[0], [1], undefined]);
});

test('a run can be aborted', async () => {
  const controller = new AbortController();
  const options = { signal: controller.signal, onProgress: () => controller.abort() };
  await expect(trackPlanted({}, options)).rejects.toThrow('aborted');
});

testOnRealData('the drift set is tracked with a mean NMI of 95, and 88 causally', async () => {
  const graph = await readEvents(dataPath('drift/events.csv.gz'));
  const truth = await readTimeline(dataPath('drift/truth.csv.gz'));
  for (const [causal, least] of [
    [false, 0.95],
    [true, 0.88],
  ] as const) {
    const timeline = await trackCommunities(graph, { windows: 12, causal });
    const scores = nmiByWindow(timeline, (window, node) => truth[window].get(graph.ids[node]));
    expect(mean(scores)).toBeGreaterThan(least);
  }
});

testOnRealData('the classes of a primary school hold during lessons and mix at lunch', async () => {
  const graph = await readEvents(dataPath('primaryschool/primaryschool.csv.gz'));
  const labels = await readLabels(dataPath('primaryschool/node2label.txt'));
  const timeline = await trackCommunities(graph, { every: 3600 });
  const scores = nmiByWindow(timeline, (_, node) => labels.get(graph.ids[node]));
  const at = (...hours: number[]) =>
    scores.filter((_, window) => hours.includes((timeline.windows[window].start / 3600) % 24));
  // Two classes of one year share their break, which some of these hours hold.
  expect(mean(at(9, 10, 11, 14, 15, 16))).toBeGreaterThan(0.87);
  expect(Math.min(...at(9, 10, 11, 14, 15, 16))).toBeGreaterThan(0.8);
  expect(Math.max(...at(12, 13))).toBeLessThan(0.7);
});

test.each([false, true])(
  'K below the true number still gives K, with causal %s',
  async (causal) => {
    const { timeline } = await trackPlanted({ migration: 0 }, { clusters: 3, causal });
    expect(new Set(timeline.windows[6].assignments.filter((id) => id >= 0)).size).toBe(3);
  },
);

test('in a causal run, a stray pair is a guess', async () => {
  const records = recordsOf(driftingGraph({ nodes: 200, events: 4000, migration: 0 }).graph);
  const stray = { source: 'x', target: 'y', time: 500 };
  const { graph, windows } = await trackCommunities([...records, stray], {
    windows: 4,
    causal: true,
  });
  const [{ assignments, confidence }, x] = [windows[3], graph.indexOf('x')];
  const isApart = assignments.filter((id) => id === assignments[x]).length === 2;
  expect(isApart || confidence[x] <= 1 / 4).toBe(true);
});

test.each([false, true])('a late event adds no window, with causal %s', async (causal) => {
  const { graph } = driftingGraph({ nodes: 100, events: 2000 });
  const first = await trackCommunities(graph, { windows: 3, causal });
  const { windows } = await first.withEvents([{ source: 'n1', target: 'n2', time: 7.5 }]);
  expect(windows.map(({ end }) => end)).toEqual(
    first.windows.map(({ end }) => expect.closeTo(end, 6)),
  );
});
