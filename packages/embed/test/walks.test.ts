import { Random } from '@driftgraph/core';
import { node2vec } from '@driftgraph/embed';
import { expect, test } from 'vitest';
import { createWalker, fillWalk } from '../src/walks.ts';
import { graphOf } from './graphs.ts';

// After a step from 0 to 1, node 0 is back, 2 is a shared neighbour and 3 is further away.
const graph = graphOf([
  [0, 1],
  [0, 2],
  [1, 2],
  [1, 2],
  [1, 3],
  [1, 3],
  [1, 3],
]);

test.each([
  [1, 1],
  [0.25, 4],
  [4, 0.5],
  [1000, 1000],
])('with p %d and q %d, steps have the chances of the paper', (p, q) => {
  const walker = createWalker(graph, { p, q, weighting: 'count' });
  const [walk, random, counts] = [new Int32Array(3), new Random(1), [0, 0, 0, 0]];
  for (let draw = 0; draw < 60_000; draw++) {
    fillWalk(walker, walk, 0, random);
    if (walk[1] === 1) counts[walk[2]]++;
  }
  const shares = (values) => values.map((value) => value / values.reduce((a, b) => a + b));
  const expected = shares([1 / p, 0, 2, 3 / q]);
  expect(shares(counts)).toEqual(expected.map((share) => expect.closeTo(share, 1.7)));
});

test('a walk that can only go back does, however large p is', () => {
  const walk = new Int32Array(4);
  fillWalk(createWalker(graphOf([[0, 1]]), { p: 1e6 }), walk, 0, new Random(1));
  expect([...walk]).toEqual([0, 1, 0, 1]);
});

test('node2vec follows p and q, and refuses values that make no sense', async () => {
  expect(await node2vec(graph, { q: 4 })).not.toEqual(await node2vec(graph));
  await expect(node2vec(graph, { p: 0 })).rejects.toThrow(/^p must be a number/);
});
