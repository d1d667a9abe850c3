import {
  checkInteger,
  counted,
  createMatrix,
  createPacer,
  deriveSeed,
  nestState,
  normaliseRows,
  Random,
  unnestState,
  withDefaults,
} from '@driftgraph/core';
import { expect, test } from 'vitest';

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

test('the first draws of neighbouring streams are uniform and unrelated', () => {
  const draws = Array.from({ length: 20_000 }, (_, i) => new Random(deriveSeed(7, i)).next() - 0.5);
  expect(Math.abs(mean(draws))).toBeLessThan(0.007);
  expect(mean(draws.map((draw) => draw ** 2))).toBeCloseTo(1 / 12, 2);
  expect(Math.abs(mean(draws.slice(1).map((draw, i) => draw * draws[i])))).toBeLessThan(0.002);
});

test('normal draws have variance 1', () => {
  const random = new Random(1);
  expect(mean(Array.from({ length: 20_000 }, () => random.normal() ** 2))).toBeCloseTo(1, 1);
});

test('a row of zeros stays zero when rows are normalised', () => {
  const { data } = normaliseRows(createMatrix(2, 2, [3, 4, 0, 0]), 5);
  expect([...data]).toEqual([3, 4, 0, 0]);
});

test('a bad option is named with its value and range', () => {
  expect(() => checkInteger('epochs', 1.5, 0)).toThrow(
    'epochs must be a whole number of at least 0, not 1.5.',
  );
});

test('zero overrides a default, and undefined does not', () => {
  expect(withDefaults({ a: 1, b: 2 }, { a: 0, b: undefined, c: 3 })).toEqual({ a: 0, b: 2 });
});

test('nested states come apart again', () => {
  const [a, b] = [{ x: new Int32Array(1) }, { x: new Int32Array(2) }];
  expect(unnestState('a', { ...nestState('a', a), ...nestState('ab', b) })).toEqual(a);
});

test('a paced loop lets a timer abort it', async () => {
  const pace = createPacer({ signal: AbortSignal.timeout(1) });
  const loop = async () => {
    for (;;) await pace({ phase: 'work', done: 0, total: 1 });
  };
  await expect(loop()).rejects.toMatchObject({ name: 'TimeoutError' });
});

test('a count of one takes the singular, and large counts have commas', () => {
  expect([0, 1, 1234567].map((count) => counted(count, 'entity', 'entities'))).toEqual([
    '0 entities',
    '1 entity',
    '1,234,567 entities',
  ]);
});
