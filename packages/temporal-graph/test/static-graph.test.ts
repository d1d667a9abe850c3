import { Random } from '@driftgraph/core';
import {
  connectedComponents,
  dampHubs,
  graphFromColumns,
  graphFromEvents,
  staticGraph,
} from '@driftgraph/temporal-graph';
import fc from 'fast-check';
import { expect, test } from 'vitest';

test('a static graph counts the events of each pair from both ends, in order, without self-loops', () => {
  const rows = fc.array(fc.tuple(fc.nat(6), fc.nat(6)), { minLength: 1, maxLength: 40 });
  const holds = (events) => {
    const records = events.map(([source, target], time) => ({ source, target, time }));
    const graph = graphFromEvents(records, { directed: true });
    const { offsets, neighbours, weights, degrees } = staticGraph(graph, 'count');
    graph.ids.forEach((id, node) => {
      const met = (other) =>
        events.filter(([a, b]) => a !== b && [`${a} ${b}`, `${b} ${a}`].includes(`${id} ${other}`));
      const counts = graph.ids.map((other) => met(other).length);
      const own = (list) => [...list.subarray(offsets[node], offsets[node + 1])];
      expect(own(neighbours)).toEqual([...counts.keys()].filter((other) => counts[other] > 0));
      expect(own(weights)).toEqual(counts.filter((count) => count > 0));
      expect(degrees[node]).toBe(counts.reduce((a, b) => a + b));
    });
  };
  fc.assert(fc.property(rows, holds), { seed: 1 });
});

test('weights count in units of their geometric mean, and an event of weight 0 is no tie', () => {
  const events = [300, 2700, 0].map((weight, time) => ({
    source: 'hub',
    target: `to${time}`,
    time,
    weight,
  }));
  const { neighbours, weights } = staticGraph(graphFromEvents(events));
  expect([...neighbours]).toEqual([1, 2, 0, 0]);
  expect([...weights.subarray(0, 2)]).toEqual([
    expect.closeTo(Math.log2(4 / 3), 5),
    expect.closeTo(2, 5),
  ]);
});

test('damping halves the ties of a hub of degree 16 to its leaves, and leaves a lone pair alone', () => {
  const star = Array.from({ length: 16 }, (_, time) => ({ source: 'hub', target: time, time }));
  const graph = graphFromEvents([...star, { source: 'a', target: 'b', time: 16 }], {
    nodes: ['alone'],
  });
  const { degrees } = dampHubs(staticGraph(graph));
  expect(['hub', '3', 'a', 'alone'].map((id) => degrees[graph.indexOf(id)])).toEqual([
    8, 0.5, 1, 0,
  ]);
});

test.each([2, 300, 70_000])(
  'many events among %i nodes, with a hub, sum as they do in a Map',
  (nodeCount) => {
    const random = new Random(1);
    const column = (draw) => Array.from({ length: 150_000 }, draw);
    const graph = graphFromColumns({
      ids: Array.from({ length: nodeCount }, (_, node) => String(node)),
      sources: column(() => random.below(2) * random.below(nodeCount)),
      targets: column(() => random.below(nodeCount)),
      times: column(() => random.below(40)),
      // Their geometric mean is 1.
      weights: column((_, event) => [0.5, 2, 0][event % 3]),
    });
    const sums = new Map();
    graph.weights.forEach((weight, event) => {
      const [a, b] = [graph.sources[event], graph.targets[event]];
      if (a === b || weight === 0) return;
      for (const key of [a * nodeCount + b, b * nodeCount + a])
        sums.set(key, (sums.get(key) ?? 0) + weight);
    });
    const { offsets, neighbours, weights } = staticGraph(graph, 'count');
    const keys = graph.ids.flatMap((_, node) =>
      Array.from(
        neighbours.subarray(offsets[node], offsets[node + 1]),
        (other) => node * nodeCount + other,
      ),
    );
    expect(keys.join()).toBe([...sums.keys()].sort((a, b) => a - b).join());
    expect(
      keys.filter((key, entry) => Math.abs(weights[entry] / sums.get(key) - 1) > 1e-6),
    ).toEqual([]);
  },
);

test('components are those that merging labels gives, in the order of their first nodes', () => {
  const holds = (events) => {
    const graph = graphFromEvents(events.map(([source, target]) => ({ source, target, time: 0 })));
    let labels = [...graph.ids.keys()];
    graph.sources.forEach((source, event) => {
      const [a, b] = [labels[source], labels[graph.targets[event]]];
      labels = labels.map((label) => (label === a ? b : label));
    });
    const firsts = [...new Set(labels)];
    expect([...connectedComponents(staticGraph(graph))]).toEqual(
      labels.map((label) => firsts.indexOf(label)),
    );
  };
  const rows = fc.array(fc.tuple(fc.nat(60), fc.nat(60)), {
    minLength: 1,
    maxLength: 120,
    size: 'max',
  });
  fc.assert(fc.property(rows, holds), { seed: 1, numRuns: 300 });
});
