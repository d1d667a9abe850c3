import { plantedGraph } from '@driftgraph/datasets';
import { expect, test } from 'vitest';

test('communities have the sizes asked for, and that share of events crosses them', () => {
  const { graph, labels } = plantedGraph({
    nodes: 900,
    communities: [5, 3, 1],
    mixing: 0.25,
    skew: 0.5,
  });
  const classes = graph.ids.map((id) => labels.get(id));
  expect(['0', '1', '2'].map((label) => classes.filter((one) => one === label).length)).toEqual([
    500, 300, 100,
  ]);
  const crossing = graph.sources.filter(
    (source, event) => classes[source] !== classes[graph.targets[event]],
  );
  expect(crossing.length / graph.eventCount).toBeCloseTo(0.25, 1);
  expect(graph.degrees().includes(0)).toBe(false);
  expect(graph.sources.some((source, event) => source === graph.targets[event])).toBe(false);
});

test('the seed alone decides the graph', () => {
  const targets = (seed) => plantedGraph({ nodes: 50, seed }).graph.targets.join();
  expect(targets(1)).toBe(targets(1));
  expect(targets(1)).not.toBe(targets(2));
});

test('communities of fewer than two nodes are refused', () => {
  expect(() => plantedGraph({ nodes: 10, communities: 6 })).toThrow('communities');
  expect(() => plantedGraph({ nodes: 10, communities: [100, 1] })).toThrow('at least 2 nodes');
});
