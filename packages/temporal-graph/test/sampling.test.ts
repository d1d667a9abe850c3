import {
  buildHistoryIndex,
  createBatch,
  createSampler,
  fillBatch,
  graphFromEvents,
} from '@driftgraph/temporal-graph';
import fc from 'fast-check';
import { expect, test } from 'vitest';

const anyGraph = fc
  .tuple(
    fc.array(fc.record({ source: fc.nat(6), target: fc.nat(6), time: fc.nat(9) }), {
      minLength: 1,
      maxLength: 90,
      size: 'max',
    }),
    fc.boolean(),
  )
  .map(([events, directed]) => graphFromEvents(events, { directed }));
const anyOrder = fc.constantFrom('time', 'shuffled');
const forAll = (...parts) => fc.assert(fc.property(...parts), { seed: 1, numRuns: 60 });

function epochOf(graph, { negatives = 2, pieces = 1, ...options }) {
  const sampler = createSampler(graph, { order: 'time', negativeSharing: 1, ...options });
  const batch = createBatch(sampler.count, 3, negatives);
  const step = Math.ceil(sampler.count / pieces);
  for (let from = 0; from < sampler.count; from += step) {
    fillBatch(sampler, batch, 0, 5, from, Math.min(from + step, sampler.count));
  }
  return Array.from(batch.events, (event, sample) => {
    const [source, target, ...rest] = batch.nodes.subarray(
      sample * batch.stride,
      (sample + 1) * batch.stride,
    );
    const history = rest.slice(negatives, negatives + batch.historyCounts[sample]);
    const ages = history.map((_, i) => batch.historyAges[sample * 3 + i]);
    return { event, source, target, negatives: rest.slice(0, negatives), history, ages };
  });
}

const endsOf = ({ sources, targets, times, directed }) =>
  [...times.keys()].flatMap((event) => {
    const forward = { event, source: sources[event], target: targets[event] };
    return directed
      ? [forward]
      : [forward, { event, source: targets[event], target: sources[event] }];
  });

test('an epoch holds each end of each event once', () =>
  forAll(anyGraph, anyOrder, (graph, order) => {
    const keys = (samples) =>
      samples.map(({ event, source, target }) => `${event} ${source} ${target}`);
    const [given, expected] = [keys(epochOf(graph, { order })), keys(endsOf(graph))];
    expect(order === 'time' ? given : given.sort()).toEqual(
      order === 'time' ? expected : expected.sort(),
    );
  }));

test("a sample's history is its source's latest strictly earlier events", () =>
  forAll(anyGraph, anyOrder, (graph, order) => {
    for (const { event, source, history, ages } of epochOf(graph, { order })) {
      const ageOf = (end) =>
        Math.fround((graph.times[event] - graph.times[end.event]) / graph.span);
      const earlier = endsOf(graph).filter((end) => end.source === source && ageOf(end) > 0);
      expect(ages).toEqual(earlier.slice(-3).map(ageOf).reverse());
      for (const [i, neighbour] of history.entries()) {
        const match = earlier.findIndex(
          (end) => end.target === neighbour && ageOf(end) === ages[i],
        );
        expect(match).toBeGreaterThanOrEqual(0);
        earlier.splice(match, 1);
      }
    }
  }));

test('samples are the same however the filling is split', () =>
  forAll(anyGraph, anyOrder, fc.integer({ min: 1, max: 9 }), (graph, order, negativeSharing) => {
    const options = { order, negativeSharing };
    expect(epochOf(graph, { ...options, pieces: 7 })).toEqual(epochOf(graph, options));
  }));

test('negatives are drawn in proportion to degree^0.75', () => {
  const star = Array.from({ length: 16 }, (_, leaf) => ({
    source: 0,
    target: leaf + 1,
    time: leaf,
  }));
  const graph = graphFromEvents(star, { nodes: ['alone'] });
  const drawn = epochOf(graph, { negatives: 1000 }).flatMap((sample) => sample.negatives);
  expect(drawn.filter((node) => node === 0).length / drawn.length).toBeCloseTo(8 / (8 + 16), 2);
  expect(drawn).not.toContain(graph.indexOf('alone'));
});

test('chosen events are sampled from both ends, with the histories of all events', () =>
  forAll(anyGraph, anyOrder, (graph, order) => {
    const events = Int32Array.from(graph.times.keys()).filter((event) => event % 3 === 0);
    const keys = (samples) =>
      samples.map(({ event, source, target, ages }) => `${event} ${source} ${target} ${ages}`);
    const expected = epochOf(graph, {}).filter(({ event }) => event % 3 === 0);
    expect(keys(epochOf(graph, { order, events })).sort()).toEqual(keys(expected).sort());
  }));

test('a history is drawn evenly from hundreds of events at one time', () => {
  const events = Array.from({ length: 4600 }, (_, leaf) => ({
    source: 0,
    target: leaf + 1,
    time: leaf < 600 ? 0 : 1,
  }));
  const samples = epochOf(graphFromEvents(events, { directed: true }), {});
  expect(samples.slice(0, 600).flatMap((sample) => sample.history)).toEqual([]);
  const met = new Set(samples.flatMap((sample) => sample.history));
  expect([met.size, Math.min(...met), Math.max(...met)]).toEqual([600, 1, 600]);
});

test('negatives of a directed graph go by both ends, or evenly by its targets', () => {
  const events = [1, 1, 1, 2].map((target, time) => ({ source: 0, target, time }));
  const sharesOf = (negativeDraw) => {
    const options = { negativeDraw, negatives: 20_000 };
    const drawn = epochOf(graphFromEvents(events, { directed: true }), options).flatMap(
      (sample) => sample.negatives,
    );
    return [0, 1, 2].map((node) => drawn.filter((other) => other === node).length / drawn.length);
  };
  const near = (weights) =>
    weights.map((weight) => expect.closeTo(weight / weights.reduce((a, b) => a + b), 2));
  expect(sharesOf('degree')).toEqual(near([4 ** 0.75, 3 ** 0.75, 1]));
  expect(sharesOf('uniform')).toEqual(near([0, 1, 1]));
});

test('a graph has one history index for each choice of ends', () => {
  const graph = graphFromEvents([{ source: 0, target: 1, time: 0 }], { directed: true });
  expect(buildHistoryIndex(graph)).toBe(buildHistoryIndex(graph, false));
  expect([...buildHistoryIndex(graph).neighbours]).toEqual([1]);
  expect([...buildHistoryIndex(graph, true).neighbours]).toEqual([1, 0]);
});
