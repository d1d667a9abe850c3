import { Random } from '@driftgraph/core';
import {
  graphFromEvents,
  IdDictionary,
  mergeGraphs,
  restoreGraph,
  snapshotGraph,
} from '@driftgraph/temporal-graph';
import fc from 'fast-check';
import { expect, test } from 'vitest';

const id = fc.constantFrom('7', '007', '10', 'Zoë', '__proto__', 'a b');
const anyEvents = fc.array(
  fc.record({
    source: id,
    target: id,
    time: fc.nat(4),
    weight: fc.integer({ min: -2, max: 2 }),
    features: fc.tuple(fc.nat(1)),
  }),
  { minLength: 1, maxLength: 30 },
);
const forAll = (...parts) => fc.assert(fc.property(...parts), { seed: 1, numRuns: 80 });
const rowsOf = ({ ids, sources, targets, times, weights, negative, eventFeatures }) =>
  Array.from(
    times,
    (time, i) =>
      `${ids[sources[i]]} ${ids[targets[i]]} ${time} ${negative?.[i] ? '-' : weights[i]} ${eventFeatures.data[i]}`,
  );

test('the order of the events leaves no trace', () =>
  forAll(anyEvents, (events) => {
    expect(graphFromEvents(new Random(1).shuffle([...events]))).toEqual(graphFromEvents(events));
  }));

test('Unix times a second apart stay apart, and windows leave out their end', () => {
  const graph = graphFromEvents(
    [0, 1, 1, 2].map((s) => ({ source: 'a', target: 'b', time: 1.7e9 + s })),
  );
  expect(graph.countTimestamps()).toBe(3);
  expect([...graph.window(1.7e9 + 1, 1.7e9 + 2).times]).toEqual([1.7e9 + 1, 1.7e9 + 1]);
});

test('events that cannot be used are refused by their number', () => {
  const good = { source: 'a', target: 'b', time: 1 };
  expect(() => graphFromEvents([])).toThrow('no events');
  expect(() => graphFromEvents([good, { ...good, time: Number.NaN }])).toThrow(/Event 2 .*NaN/);
  expect(() => graphFromEvents([{ ...good, weight: 1e39 }])).toThrow(/Event 1 .*weight/);
  expect(() => graphFromEvents([{ ...good, target: undefined }])).toThrow(/Event 1 needs/);
});

test('merging adds what is missing, keeps node numbers, and adds nothing the second time', () =>
  forAll(anyEvents, anyEvents, (first, second) => {
    const [known, more] = [first, second].map((events) =>
      graphFromEvents(events, { directed: true }),
    );
    const unmatched = rowsOf(known);
    const missing = rowsOf(more).filter(
      (row) => !unmatched.includes(row) || !unmatched.splice(unmatched.indexOf(row), 1),
    );
    const { graph, added } = mergeGraphs(known, more);
    const rows = rowsOf(graph);
    expect(rows.toSorted()).toEqual([...rowsOf(known), ...missing].sort());
    expect(Array.from(added, (event) => rows[event]).sort()).toEqual(missing.sort());
    expect(graph.ids.slice(0, known.nodeCount)).toEqual(known.ids);
    expect(mergeGraphs(graph, more).graph).toBe(graph);
    expect(restoreGraph(snapshotGraph(graph))).toEqual(graph);
  }));

test('an undirected event is known from either end', () => {
  const known = graphFromEvents([{ source: 'a', target: 'b', time: 1 }]);
  expect(
    mergeGraphs(known, graphFromEvents([{ source: 'b', target: 'a', time: 1 }])).added,
  ).toHaveLength(0);
});

test('an event with a negative weight weighs 0, and is marked', () => {
  const graph = graphFromEvents(
    [2, -3, 0].map((weight, time) => ({ source: 'a', target: 'b', time, weight })),
  );
  expect([[...graph.weights], [...graph.negative]]).toEqual([
    [2, 0, 0],
    [0, 1, 0],
  ]);
  expect([...graph.slice(1).negative]).toEqual([1, 0]);
});

test('whole numbers are ids like any other, however large or padded', () => {
  const ids = ['7', '07', 'a', '0', '00', '4194303', '4194304', '-7', '7.0', '99999999'];
  const dictionary = new IdDictionary();
  const numbers = new Int32Array(2 * ids.length);
  dictionary.addAll(ids, numbers);
  // A batch that starts with text is looked up another way.
  dictionary.addAll(['a', ...ids], numbers.subarray(ids.length - 1));
  numbers[ids.length - 1] = dictionary.add(ids.at(-1));
  expect([...numbers]).toEqual([...ids.keys(), ...ids.keys()]);
  expect([...ids, '8'].map((id) => dictionary.indexOf(id))).toEqual([...ids.keys(), -1]);
});
