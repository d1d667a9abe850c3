import { alignClusters, ClusterFollower, countFlows, findChanges } from '@driftgraph/clustering';
import { createMatrix, Random } from '@driftgraph/core';
import fc from 'fast-check';
import { expect, test } from 'vitest';

/** One digit a node, and a dot for an absent one. */
const partition = (text: string) => Int32Array.from(text, (c) => (c === '.' ? -1 : Number(c)));
const changes = (before: string, after: string) => findChanges(partition(before), partition(after));
function follow(...steps: string[]) {
  const follower = new ClusterFollower();
  return steps.map((step) => follower.next(partition(step)).join('').replaceAll('-1', '.'));
}

test('centres are paired by direction, whatever their length', () => {
  const earlier = createMatrix(3, 2, [1, 0, 0, 1, -1, 0]);
  const later = createMatrix(3, 2, [0, 0.1, -1, 0.2, 90, 80]);
  expect([...alignClusters(earlier, later)]).toEqual([2, 0, 1]);
  expect(later.data[4]).toBe(90);
});

test('the best pairing overall beats the best single pair', () => {
  const similarities = [
    [0.9, 0.8],
    [0.7, 0.1],
    [0.2, 0.2],
  ];
  expect([...alignClusters(similarities)]).toEqual([1, 0, -1]);
});

test('flows count only the nodes that are there both times', () => {
  expect(countFlows(partition('0001.1'), partition('011.11'))).toEqual([
    { from: 0, to: 0, nodes: 1, fromTotal: 3, toTotal: 1 },
    { from: 0, to: 1, nodes: 2, fromTotal: 3, toTotal: 3 },
    { from: 1, to: 1, nodes: 1, fromTotal: 1, toTotal: 3 },
  ]);
});

test('renaming the clusters changes no id and reports no change', () => {
  const clusters = fc.array(fc.integer({ min: -1, max: 7 }), { minLength: 1, maxLength: 60 });
  fc.assert(
    fc.property(clusters, fc.nat(), (given, seed) => {
      const names = new Random(seed).shuffle([0, 1, 2, 3, 4, 5, 6, 7]);
      const follower = new ClusterFollower();
      const first = follower.next(Int32Array.from(given));
      const second = follower.next(Int32Array.from(given, (cluster) => names[cluster] ?? -1));
      expect(second).toEqual(first);
      expect(findChanges(first, second)).toEqual([]);
    }),
    { seed: 1 },
  );
});

test('groups that mix and part again get their own ids back', () => {
  const steps = follow('0000011122', '0000011122', '0000000011', '0000000011', '.2...00011');
  expect(steps.slice(3)).toEqual(['0000000022', '.0...11122']);
});

test('the id of a cluster that died is not given to strangers', () => {
  expect(follow('000111...', '000......', '000...111')[2]).toBe('000...222');
});

test('a merge is one change, not a move for each node', () => {
  expect(changes('000011122', '000000022')).toEqual([
    { kind: 'merge', from: [0, 1], to: [0], size: 7 },
  ]);
});

test('a split is told from a move in the same step', () => {
  expect(changes('000000111', '000022011')).toEqual([
    { kind: 'split', from: [0], to: [0, 2], size: 7 },
    { kind: 'move', from: [1], to: [0], size: 1, node: 6 },
  ]);
});

test('newcomers are a birth, and a cluster that falls silent or scatters has died', () => {
  expect(changes('0011...', '00..222')).toEqual([
    { kind: 'birth', from: [], to: [2], size: 3 },
    { kind: 'death', from: [1], to: [], size: 2 },
  ]);
  expect(changes('001122', '001101').map(({ kind }) => kind)).toEqual(['death', 'move', 'move']);
});
