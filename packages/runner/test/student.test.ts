import { expect, test } from 'vitest';
import { tTest } from '../src/sweep/student.ts';
import { summarise } from '../src/sweep/summary.ts';
import { formatSummary } from '../src/sweep/tables.ts';

// From scipy.stats.ttest_1samp.
test.each([
  [[1, 3], 0.2951672353008665, -10.706204736174694],
  [[0.61, 0.64, 0.7], 0.0016526985678019502, 0.5361625089920973],
  [[2, -1, 4, 3, 5, 1, 2.5, 3], 0.007211953219839418, 0.8985871548328708],
  [Array.from({ length: 40 }, (_, i) => 1 + 0.01 * i), 2.7577099147969375e-41, 1.157612120850249],
  [[0.5, -0.4, 0.1, -0.15], 0.9521599944867245, -0.598189112619056],
])("Student's test agrees with SciPy's, case %#", (values, p, low) => {
  const result = tTest(values);
  expect(result.p / p).toBeCloseTo(1, 7);
  expect(result.interval[0]).toBeCloseTo(low, 7);
});

test('one value has no test, and equal values have a certain one', () => {
  expect([[1], [0, 0], [2, 2]].map((values) => tTest(values)?.p)).toEqual([undefined, 1, 0]);
});

test('a row is paired, seed by seed, with the first row of its own data', () => {
  const row = (data, model, scores) =>
    scores.map((nmi, seed) => ({ position: { data, model }, seed, measures: nmi && { nmi } }));
  const summary = summarise([
    ...row('a', 'first', [0.2, undefined, 0.6]),
    ...row('a', 'second', [0.21, 0.9, 0.63]),
    ...row('b', 'first', [0.1, 0.2, 0.3]),
  ]);
  expect(summary.map(({ versusFirst }) => versusFirst.nmi?.p.toFixed(4))).toEqual([
    undefined,
    '0.2952',
    undefined,
  ]);
  expect(formatSummary(summary)).toContain('| +2.0 (-10.7 to 14.7), p = 0.295 |');
});
