import { createMatrix, Random } from '@driftgraph/core';
import {
  averagePrecision,
  modularity,
  optimalMatching,
  rocAuc,
  scoreClustering,
  silhouette,
} from '@driftgraph/eval';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import reference from '../../../test/fixtures/metrics.json' with { type: 'json' };

test.each(reference.labels)('clustering scores agree with scikit-learn: $name', (known) => {
  for (const [name, score] of Object.entries(scoreClustering(known.truth, known.predicted))) {
    if (known[name] !== null) expect(score, name).toBeCloseTo(known[name], 9);
  }
});

test('no clustering score depends on the order of the items', () => {
  const pairs = fc.array(fc.tuple(fc.nat(4), fc.nat(6)), { minLength: 1, maxLength: 30 });
  const score = (items) =>
    scoreClustering(
      items.map(([truth]) => truth),
      items.map(([, predicted]) => predicted),
    );
  const property = fc.property(pairs, fc.nat(), (items, seed) => {
    const shuffled = score(new Random(seed).shuffle([...items]));
    for (const [name, value] of Object.entries(score(items))) {
      expect(shuffled[name], name).toBeCloseTo(value, 9);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('tens of thousands of clusters are scored without a dense table', () => {
  const truth = Int32Array.from({ length: 120_000 }, (_, item) => Math.floor(item / 4));
  const { acc, f1 } = scoreClustering(
    truth,
    truth.map((_, item) => Math.floor(((item + 1) % truth.length) / 4)),
  );
  expect(acc).toBe(0.75);
  expect(f1).toBeCloseTo(0.75, 9);
});

test.each(reference.assignment)('matching %# reaches the totals that SciPy does', (known) => {
  for (const goal of ['min', 'max']) {
    const matched = [...optimalMatching(known.cost, { maximise: goal === 'max' })];
    const total = matched.reduce((sum, column, row) => sum + (known.cost[row][column] ?? 0), 0);
    expect(total).toBeCloseTo(known[goal].total, 9);
    expect(new Set(matched.filter((column) => column >= 0)).size).toBe(known[goal].rows.length);
  }
});

test('no matching costs less than the optimal one', () => {
  const least = ([row, ...rest], free) =>
    row ? Math.min(...free.map((c, i) => row[c] + least(rest, free.toSpliced(i, 1)))) : 0;
  const row = fc.array(fc.integer({ min: -5, max: 5 }), { minLength: 6, maxLength: 6 });
  const property = fc.property(fc.array(row, { minLength: 1, maxLength: 6 }), (costs) => {
    const total = optimalMatching(costs).reduce((sum, column, at) => sum + costs[at][column], 0);
    expect(total).toBe(least(costs, [0, 1, 2, 3, 4, 5]));
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test.each(reference.modularity)('modularity agrees with igraph: $name', (known) => {
  const [sources, targets, weights] = [0, 1, 2].map((at) => known.edges.map((edge) => edge[at]));
  const score = modularity({ sources, targets, weights }, known.labels, known);
  expect(score).toBeCloseTo(known.modularity, 9);
});

test.each(reference.silhouette)('the silhouette agrees with scikit-learn: $name', (known) => {
  const points = createMatrix(known.points.length, known.points[0].length, known.points.flat());
  expect(silhouette(points, known.labels)).toBeCloseTo(known.mean, 6);
  const one = silhouette(points, known.labels, { sample: 1 });
  expect(known.samples.some((sample) => Math.abs(sample - one) < 1e-6)).toBe(true);
});

test.each(reference.ranking)('link metrics agree with scikit-learn: $name', (known) => {
  expect(averagePrecision(known.truth, known.scores)).toBeCloseTo(known.averagePrecision, 9);
  expect(rocAuc(known.truth, known.scores)).toBeCloseTo(known.rocAuc, 9);
});

test('input that has no score is refused', () => {
  expect(() => scoreClustering([0, 1], [0])).toThrow('number 2, but the predicted ones 1');
  expect(() => scoreClustering([], [])).toThrow('no labels');
  expect(() => rocAuc([1, 1], [0, 1])).toThrow('must be false');
  expect(() => averagePrecision([1, 0], [NaN, 1])).toThrow('not a number');
  expect(() => optimalMatching([[1, NaN]])).toThrow('finite');
  expect(() => modularity({ sources: [0], targets: [2] }, [0, 1])).toThrow('beyond');
});
