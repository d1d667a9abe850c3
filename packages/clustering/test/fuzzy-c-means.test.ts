import { readFileSync } from 'node:fs';
import { fuzzyCMeans } from '@driftgraph/clustering';
import { createMatrix } from '@driftgraph/core';
import { expect, test } from 'vitest';

const matrix = (rows) => createMatrix(rows.length, rows[0].length, rows.flat());
const near = (rows) => rows.flat().map((value) => expect.closeTo(value, 4));

test('five iterations give the reference centres and memberships', () => {
  const file = new URL('../../../test/fixtures/decrl-step.json', import.meta.url);
  const { G, snapshots } = JSON.parse(readFileSync(file, 'utf8')).fitAll;
  const { X, mu, U } = snapshots[0];
  const result = fuzzyCMeans(matrix(X), matrix(G), { fuzziness: 1.1, iterations: 5 });
  expect([...result.centres.data]).toEqual(near(mu));
  expect([...result.memberships.data]).toEqual(near(U));
});

test('a point midway between two centres belongs half to each, whatever its length', () => {
  const centres = createMatrix(2, 2, [1, 0, 0, 3]);
  const { memberships } = fuzzyCMeans(matrix([[5, 5]]), centres, { iterations: 0 });
  expect([...memberships.data]).toEqual(near([0.5, 0.5]));
});

test('a centre with no members stays where it was', () => {
  const { centres } = fuzzyCMeans(matrix([[1, 0]]), createMatrix(2, 2, [1, 0, 0, 1]));
  expect([...centres.data]).toEqual(near([1, 0, 0, 1]));
});

test('a fuzziness of 1 and centres of another width are refused', () => {
  const points = matrix([[1, 0]]);
  expect(() => fuzzyCMeans(points, points, { fuzziness: 1 })).toThrow('fuzziness');
  expect(() => fuzzyCMeans(points, matrix([[1]]))).toThrow('1 columns');
});
