import { predictLinks, RecentNeighbours, scoreLinks, splitByTime } from '@driftgraph/backbone';
import { createMatrix, InputError, Random } from '@driftgraph/core';
import { graphFromEvents } from '@driftgraph/temporal-graph';
import fc from 'fast-check';
import { expect, test } from 'vitest';

const graphOf = (rows) =>
  graphFromEvents(rows.map(([source, target, time]) => ({ source, target, time })));

function randomRows(count, { nodes = 40, perTime = 1, prefix = '' } = {}) {
  const random = new Random(5);
  return Array.from({ length: count }, (_, i) => {
    const source = random.below(nodes);
    return [
      source,
      prefix + ((source + 1 + random.below(nodes - 1)) % nodes),
      Math.floor(i / perTime),
    ];
  });
}

/** A backbone that learns nothing, with some of its encoder replaced. */
const fixed = (parts) => ({
  name: 'fixed',
  create: (context) => ({
    step: () => 0,
    embeddings: () => context.start,
    save: () => ({}),
    restore() {},
    ...parts(context),
  }),
});

const someRows = fc.array(fc.tuple(fc.nat(4), fc.nat(4), fc.nat(8)), {
  minLength: 1,
  maxLength: 40,
});

test('a split is 70/15/15 when times differ', () => {
  const parts = Object.values(splitByTime(graphOf(randomRows(200))));
  expect(parts.map((part) => part.eventCount)).toEqual([140, 30, 30]);
});

test('a split never parts equal times nor leaves a part empty, and needs three times', () => {
  const holds = fc.property(someRows, (rows) => {
    const graph = graphOf(rows);
    if (graph.countTimestamps() < 3)
      return void expect(() => splitByTime(graph)).toThrow(InputError);
    const { training, validation, test } = splitByTime(graph);
    expect(training.end).toBeLessThan(validation.start);
    expect(validation.end).toBeLessThan(test.start);
    expect(training.eventCount + validation.eventCount + test.eventCount).toBe(rows.length);
  });
  fc.assert(holds, { seed: 1 });
});

test('observed and restored neighbours are those of a scan of all earlier events', () => {
  const holds = fc.property(someRows, fc.nat(), (rows, cut) => {
    const graph = graphOf(rows);
    const first = 1 + (cut % graph.eventCount);
    const observer = new RecentNeighbours(graph.slice(0, first));
    observer.observe(graph.slice(first));
    // This graph already holds some of the observed events.
    const grown = new RecentNeighbours(graph.slice(0, (first + graph.eventCount) >> 1));
    grown.restore(observer.save());
    for (const neighbours of [observer, grown]) {
      for (let node = 0; node < graph.nodeCount; node++) {
        const all = [...graph.times.keys()].flatMap((event) =>
          [graph.sources[event], graph.targets[event]]
            .filter((end) => end === node)
            .map(() => event),
        );
        for (const time of [0, 3, 8, 9]) {
          const length = neighbours.countBefore(node, time);
          expect(Array.from({ length }, (_, i) => neighbours.eventAt(node, i))).toEqual(
            all.filter((event) => graph.times[event] < time),
          );
          expect(neighbours.countAt(node, time)).toBe(
            all.filter((event) => graph.times[event] === time).length,
          );
        }
      }
    }
  });
  fc.assert(holds, { seed: 1, numRuns: 40 });
});

test('events observed out of order are refused', () => {
  const graph = graphOf(randomRows(10));
  expect(() => new RecentNeighbours(graph).observe(graph.slice(2, 4))).toThrow(/time order/);
});

test('the start and the training see only the training split', async () => {
  const seen = [];
  await predictLinks(graphOf(randomRows(100)), {
    backbone: fixed(({ graph }) => void seen.push(graph.eventCount)),
    start(training) {
      seen.push(training.eventCount);
      return createMatrix(training.nodeCount, 2);
    },
  });
  expect(seen).toEqual([70, 70]);
});

test('each later event is observed once, and only after its whole time has been scored', async () => {
  const graph = graphOf(randomRows(300, { perTime: 7 }));
  const observed = [];
  const backbone = fixed((context) => ({
    observe: (events) => void observed.push(...events.times),
    score({ times }) {
      expect(Math.min(...times)).toBeGreaterThan(observed.at(-1) ?? context.graph.end);
      return times;
    },
  }));
  const { trainingEvents } = await predictLinks(graph, { backbone, horizon: 10 });
  expect(observed).toEqual([...graph.times.subarray(trainingEvents)]);
});

test('an oracle scores 1, as no negative is a real event, and a constant scores at chance', async () => {
  const graph = graphOf(randomRows(400, { nodes: 10, perTime: 5 }));
  const keyOf = (source, target, time) => `${[source, target].sort()} ${time}`;
  const real = new Set(
    Array.from(graph.times, (time, i) => keyOf(graph.sources[i], graph.targets[i], time)),
  );
  const scoring = (score) =>
    predictLinks(graph, {
      candidates: 4,
      backbone: fixed(() => ({
        score: ({ sources, targets, times }) =>
          times.map((time, i) => score(keyOf(sources[i], targets[i], time))),
      })),
    });
  const [perfect, chance] = [
    { averagePrecision: 1, auc: 1 },
    { averagePrecision: 0.5, auc: 0.5 },
  ];
  expect((await scoring((key) => real.has(key))).test).toMatchObject({
    ...perfect,
    mrr: 1,
    historical: perfect,
    pastPairs: perfect,
  });
  const constant = (await scoring(() => 0)).test;
  expect(constant).toMatchObject({ ...chance, historical: chance });
  expect(constant.mrr).toBeCloseTo(1 / 3);
});

test('the baseline tells repeated pairs from random ones, but not from historical ones', async () => {
  // Twenty users each alternate between two items of their own.
  const rows = Array.from({ length: 400 }, (_, i) => [`user${i % 20}`, `item${i % 40}`, i]);
  const { seenPairs } = (await predictLinks(graphOf(rows), { backbone: fixed(() => ({})) })).test;
  expect(seenPairs.auc).toBeGreaterThan(0.95);
  expect(seenPairs.historical.auc).toBe(0.5);
});

test('a two-sided graph draws every negative from its targets, in training too', async () => {
  const graph = graphOf(randomRows(300, { prefix: 'item' }));
  const negatives = [];
  const backbone = fixed(() => ({
    step({ nodes, size, stride }) {
      for (let sample = 0; sample < size; sample++) negatives.push(nodes[sample * stride + 2]);
      return 0;
    },
    score({ targets }) {
      negatives.push(...targets);
      return targets;
    },
  }));
  expect((await predictLinks(graph, { backbone })).twoSided).toBe(true);
  expect(new Set(negatives.map((node) => graph.ids[node].slice(0, 4)))).toEqual(new Set(['item']));
});

test('the sides are decided from the training events alone', async () => {
  const rows = randomRows(100, { prefix: 'item' });
  const crossed = graphOf([...rows, [rows[0][1], rows[0][0], 100]]);
  expect((await predictLinks(crossed, { backbone: fixed(() => ({})) })).twoSided).toBe(true);
});

test('among all candidates, the other true targets of that time are no rivals', async () => {
  // A user meets items 0 to 5 in training, and then items 3 and 4 at once. A higher item scores more.
  const rows = [0, 1, 2, 3, 4, 5].map((item) => ['user', `item${item}`, item]);
  const graph = graphOf([...rows, ['new', 'item0', 6], ['user', 'item3', 7], ['user', 'item4', 7]]);
  const score = ({ targets }) => targets.map((node) => Number(graph.ids[node].slice(4)));
  const options = { backbone: fixed(() => ({ score })), candidates: 'all', split: [6, 1, 2] };
  const { validation, test } = await predictLinks(graph, options);
  expect(test).toMatchObject({ events: 2, mrr: 1 / 2, newNodes: undefined });
  expect(validation.newNodes).toMatchObject({ events: 1, mrr: 1 / 6 });
});

test('a score that is not a number is an error', async () => {
  const split = splitByTime(graphOf(randomRows(50)));
  const encoder = fixed(() => ({ score: ({ times }) => times.map(() => NaN) })).create({});
  await expect(scoreLinks(encoder, split)).rejects.toThrow(/NaN/);
});
