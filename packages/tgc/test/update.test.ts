import { plantedGraph } from '@driftgraph/datasets';
import { scoreClustering } from '@driftgraph/eval';
import { htne } from '@driftgraph/htne';
import { fitTgc } from '@driftgraph/tgc';
import fc from 'fast-check';
import { expect, test } from 'vitest';

function eventsOf(options, rename = (id) => id, later = 0) {
  const { graph, labels } = plantedGraph({ nodes: 400, events: 6000, mixing: 0.15, ...options });
  const events = Array.from(graph.times, (time, event) => ({
    source: rename(graph.ids[graph.sources[event]]),
    target: rename(graph.ids[graph.targets[event]]),
    time: time + later,
  }));
  return { events, labels };
}

const { events, labels } = eventsOf({ communities: 4 });
const membersOf = (label) => [...labels.keys()].filter((id) => labels.get(id) === label);
const fit = (given = events, options = {}) => fitTgc(given, { backbone: 'none', ...options });
const clustersOf = (model, ids) => [...new Set(ids.map((id) => model.clusterOf(id)))];

test('updates that overlap both count', async () => {
  const model = await fit(events.slice(0, 5000), { backbone: htne(), dimensions: 8 });
  await Promise.all([model.update(events.slice(5000, 5500)), model.update(events.slice(5500))]);
  expect(model.graph.eventCount).toBe(6000);
});

test('three new events move nobody whom they do not touch', async () => {
  const faint = eventsOf({ nodes: 2000, events: 10_000, communities: 5, mixing: 0.35 }).events;
  const model = await fit(faint.slice(0, -3));
  const before = model.graph.ids.map((id) => [id, model.clusterOf(id)]);
  await model.update(faint.slice(-3));
  const touched = faint.slice(-3).flatMap(({ source, target }) => [source, target]);
  expect(
    before.filter(([id, cluster]) => model.clusterOf(id) !== cluster && !touched.includes(id)),
  ).toEqual([]);
});

test('a community that arrives later, a little each day, gets an id of its own', async () => {
  const model = await fit();
  const known = [...model.assignments];
  const newcomers = eventsOf(
    { nodes: 40, events: 500, communities: 1 },
    (id) => `new-${id}`,
    6000,
  ).events;
  const later = newcomers.map((event, i) =>
    i % 8 === 0 ? { ...event, target: `n${i % 400}` } : event,
  );
  for (let day = 0; day < 10; day++) await model.update(later.slice(50 * day, 50 * day + 50));
  const ids = model.graph.ids.slice(400);
  expect(clustersOf(model, ids)).toEqual([expect.toSatisfy((id) => id >= 4)]);
  expect(known.filter((cluster, node) => model.assignments[node] !== cluster).length).toBeLessThan(
    3,
  );
});

test('two communities that come to mix are merged, and the change says so', async () => {
  const model = await fit();
  const [first, second] = [...new Set(labels.values())].map(membersOf);
  const ids = [first, second].map(([id]) => model.clusterOf(id)).sort();
  const across = Array.from({ length: 2600 }, (_, i) => ({
    source: first[i % first.length],
    target: second[(7 * i + Math.floor(i / first.length)) % second.length],
    time: 6000 + i,
  }));
  const { moved } = await model.update(across);
  expect(clustersOf(model, [...first, ...second])).toHaveLength(1);
  expect(model.changes.map(({ kind, from }) => [kind, from])).toContainEqual(['merge', ids]);
  expect(moved).toBeGreaterThanOrEqual(Math.min(first.length, second.length));
});

test('a stray pair is its own community until it meets the rest', async () => {
  const model = await fit();
  await model.update([{ source: 'x', target: 'y', time: 6000 }]);
  expect(clustersOf(model, ['x', 'y'])).toEqual([4]);
  await model.update([{ source: 'x', target: 'y', time: 6001 }]);
  expect(clustersOf(model, ['x', 'y'])).toEqual([4]);
  await model.update(
    membersOf(labels.get('n1'))
      .slice(0, 5)
      .map((target) => ({ source: 'x', target, time: 6002 })),
  );
  expect(clustersOf(model, ['x', 'y', 'n1'])).toHaveLength(1);
});

test('a model that began too early for any structure finds it as events come', async () => {
  const model = await fit(events.slice(0, 200));
  expect(model.communities.hasStructure).toBe(false);
  for (let day = 0; day < 29; day++)
    await model.update(events.slice(200 * day + 200, 200 * day + 400));
  expect(model.communities.hasStructure).toBe(true);
  const found = [...labels.keys()].map((id) => model.clusterOf(id));
  expect(scoreClustering([...labels.values()], found).nmi).toBeGreaterThan(0.97);
});

test('events in another unit of time are refused, either way', async () => {
  const at = (scale, part) =>
    part.map((event) => ({ ...event, time: scale * (1.7e9 + 60 * event.time) }));
  for (const [known, later] of [
    [1, 1000],
    [1000, 1],
  ]) {
    const model = await fit(at(known, events.slice(0, 5000)));
    await expect(model.update(at(later, events.slice(5000)))).rejects.toThrow('another unit');
    expect((await model.update(at(known, events.slice(5000)))).newEvents).toBe(1000);
  }
});

test('any update leaves nested levels, and a confidence for each node', () => {
  const rows = fc.array(fc.record({ source: fc.nat(25), target: fc.nat(25), time: fc.nat(50) }), {
    minLength: 1,
    maxLength: 12,
  });
  const holds = async (days, pick) => {
    const small = eventsOf({ nodes: 24, events: 150, communities: 3 }, (id) => id.slice(1)).events;
    const model = await fit(small, [{}, { clusters: 2 }, { level: 0 }][pick]);
    for (const day of days) await model.update(day);
    const { levels, level, confidence, assignments, clusterCount } = model.communities;
    expect(levels[level].assignments).toEqual(assignments);
    expect(assignments.every((id) => id >= 0 && id < clusterCount)).toBe(true);
    expect(confidence.every((share) => share > 0 && share <= 1)).toBe(true);
    for (const [above, { assignments: finer }] of levels.slice(1).entries()) {
      expect(
        new Set(Array.from(finer, (id, node) => `${id} ${levels[above].assignments[node]}`)).size,
      ).toBe(new Set(finer).size);
    }
  };
  return fc.assert(fc.asyncProperty(fc.array(rows, { maxLength: 4 }), fc.nat(2), holds), {
    seed: 1,
    numRuns: 60,
  });
});

test('with more clusters than the ties support, an update neither moves nodes nor grows sure', async () => {
  for (const communities of [1, 4]) {
    const all = eventsOf({ communities }).events;
    const model = await fit(all.slice(0, 5600), { clusters: 8 });
    const highest = Math.max(...model.confidence);
    const { moved } = await model.update([
      ...all.slice(5600),
      { source: 'new', target: 'n1', time: 6000 },
    ]);
    expect(moved).toBe(0);
    expect(Math.max(...model.confidence)).toBeLessThanOrEqual(highest);
  }
});

test('with K given, the ids stay below K, and whoever hangs on a stray is a guess too', async () => {
  const model = await fit(events.slice(0, 300), { clusters: 4 });
  await model.update([...events.slice(300), { source: 'x', target: 'y', time: 6000 }]);
  await model.update([{ source: 'x', target: 'z', time: 6001 }]);
  expect([model.clusterCount, new Set(model.assignments).size]).toEqual([4, 4]);
  expect(model.confidence[model.graph.indexOf('z')]).toBe(1 / 4);
});
