import { driftingGraph } from '@driftgraph/datasets';
import { expect, test } from 'vitest';

const sizesOf = (partition: Int32Array) =>
  [0, 1, 2, 3, 4].map((id) => partition.filter((community) => community === id).length);

test('planted changes show in the truth of their window', () => {
  const { truth } = driftingGraph({
    nodes: 80,
    windows: 5,
    migration: 0,
    changes: [
      { kind: 'birth', window: 1, community: 3 },
      { kind: 'merge', window: 2, community: 1, into: 0 },
      { kind: 'split', window: 3, community: 2 },
      { kind: 'death', window: 4, community: 0 },
    ],
  });
  expect(truth.map(sizesOf)).toEqual([
    [20, 20, 20, 0, 0],
    [20, 20, 20, 20, 0],
    [40, 0, 20, 20, 0],
    [40, 0, 10, 20, 10],
    [0, 0, 10, 20, 10],
  ]);
});

test('events follow the communities of their time, and the dead have none', () => {
  const { graph, truth } = driftingGraph({
    nodes: 100,
    events: 20_000,
    windows: 2,
    mixing: 0.3,
    migration: 0,
    changes: [
      { kind: 'split', window: 1, community: 0 },
      { kind: 'death', window: 1, community: 1 },
    ],
  });
  truth.forEach((communityOf, window) => {
    const { sources, targets } = graph.slice(10_000 * window, 10_000 * (window + 1));
    const crossing = sources.filter((node, i) => communityOf[node] !== communityOf[targets[i]]);
    expect(crossing.length / 10_000).toBeCloseTo(0.3, 1);
    expect([...sources, ...targets].every((node) => communityOf[node] >= 0)).toBe(true);
  });
});

test('the given share of nodes migrates, each once', () => {
  const { truth } = driftingGraph({ nodes: 500, events: 2000, windows: 200, migration: 0.4 });
  const moves = truth[0].map(
    (_, node) => truth.filter((now, i) => i > 0 && now[node] !== truth[i - 1][node]).length,
  );
  expect(Math.max(...moves)).toBe(1);
  expect(moves.filter(Boolean).length / 500).toBeCloseTo(0.4, 1);
});

test('a change that cannot happen is refused', () => {
  const planting = (community: number) => () =>
    driftingGraph({ nodes: 9, communities: 1, changes: [{ kind: 'death', window: 1, community }] });
  expect(planting(7)).toThrow('no community 7');
  expect(planting(0)).toThrow('must be alive');
});
