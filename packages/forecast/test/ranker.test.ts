import { Random } from '@driftgraph/core';
import { Lists, listLoss, Ranker } from '@driftgraph/forecast/internal';
import { expect, test } from 'vitest';
import { SparseVector } from '../src/features/sparse-vector.ts';

test('the gradient agrees with finite differences', () => {
  const random = new Random(3);
  const shape = { query: { features: 3, tokens: 4 }, candidate: { features: 3, tokens: 4 } };
  const lists = new Lists(shape);
  const fill = (row) => {
    for (let at = 0; at < 3; at++) row.magnitude(4 * random.next());
    row.token(random.below(4), random.next());
  };
  for (let query = 0; query < 3; query++) {
    fill(lists.queries.begin());
    for (let at = 0; at < 4; at++)
      fill(lists.addCandidate(0.1 + random.next(), 1 + at, Number(at <= query)));
  }
  const measures = Float32Array.of(0.2, 0.2, 0.2, -1.6, -1.6, -1.6);
  const state = {
    widths: Int32Array.of(5, 4, 3),
    weights: [],
    queryMeasures: measures,
    candidateMeasures: measures,
  };
  const ranker = new Ranker(shape, state, { random });
  const { values, gradient } = ranker.all;
  values.set(values.map(() => 0.5 * random.normal()));
  const loss = () => listLoss(lists, ranker.score(lists), 0.2);
  loss();
  ranker.learn(lists);

  const errors = Array.from(gradient, (slope, at) => {
    const [above, below] = [1e-3, -2e-3].map((step) => {
      values[at] += step;
      return loss();
    });
    values[at] += 1e-3;
    return Math.abs(slope - (above - below) / 2e-3);
  });
  expect(gradient.filter((slope) => Math.abs(slope) > 0.02).length).toBeGreaterThan(40);
  expect(Math.max(...errors)).toBeLessThan(2e-3);
  ranker[Symbol.dispose]();
});

test('a sparse vector lists its greatest values first, and equals in the order that they came', () => {
  const random = new Random(2);
  for (let trial = 0; trial < 200; trial++) {
    const vector = new SparseVector(500);
    const items = random.shuffle([...Array(500).keys()]).slice(0, random.below(300));
    for (const item of items) vector.add(item, random.below(4) * 0.99 ** random.below(trial * 10));
    const count = random.below(80);
    const sorted = items.toSorted((a, b) => vector.values[b] - vector.values[a]);
    expect(vector.top(count)).toEqual(sorted.slice(0, count));
  }
});
