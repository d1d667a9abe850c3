import { extraLossOf } from '@driftgraph/backbone/internal';
import { createMatrix, Random, rowOf } from '@driftgraph/core';
import { definePortable } from '@driftgraph/kernels';
import { createBatch } from '@driftgraph/temporal-graph';
import { expect, test } from 'vitest';

const [NODES, WIDTH, SAMPLES, HISTORY, NEGATIVES] = [12, 5, 40, 3, 2];

/** The sum of ln(1 + distance) over all pairs that a sample offers. */
const allPairs = definePortable(import.meta.url, 'all-pairs', () => ({
  ofSample(sample) {
    let loss = 0;
    for (let a = 0; a < sample.target; a++) {
      for (let b = a + 1; b < sample.size; b++) {
        loss += Math.log1p(sample.distance(a, b));
        sample.addDistanceSlope(a, b, 1 / (1 + sample.distance(a, b)));
      }
    }
    return loss;
  },
}));

function plainLoss(batch, table) {
  let loss = 0;
  for (const [sample, weight] of batch.weights.entries()) {
    const [source, ...others] = batch.nodes.subarray(sample * batch.stride);
    const history = others.slice(1 + NEGATIVES, 1 + NEGATIVES + batch.historyCounts[sample]);
    const rows = [source, ...history, ...others.slice(0, 1 + NEGATIVES)].map((node) => [
      ...rowOf(table, node),
    ]);
    for (const [a, row] of rows.slice(0, 1 + history.length).entries()) {
      for (const other of rows.slice(a + 1)) {
        loss += weight * Math.log1p(Math.hypot(...row.map((value, i) => value - other[i])) ** 2);
      }
    }
  }
  return loss;
}

test('a loss written sample by sample gets the gradient of its finite differences', () => {
  const random = new Random(1);
  const batch = createBatch(SAMPLES, HISTORY, NEGATIVES);
  batch.size = SAMPLES;
  batch.nodes.set(batch.nodes.map(() => random.below(NODES)));
  batch.weights.set(batch.weights.map(() => random.next()));
  batch.historyCounts.set(batch.historyCounts.map(() => random.below(HISTORY + 1)));
  const table = createMatrix(NODES, WIDTH);
  table.data.set(table.data.map(() => random.normal()));
  const term = { name: 'pairs', work: allPairs(null), value: 0 };
  const extraLoss = extraLossOf([term], 1);
  const { rows, values } = extraLoss.gradient(batch, table);

  const lossAt = (at, step) => {
    const data = Float64Array.from(table.data);
    data[at] += step;
    return plainLoss(batch, { ...table, data });
  };
  expect(term.value).toBeCloseTo(plainLoss(batch, table), 3);
  expect(rows.length).toBe(NODES);
  for (const [i, slope] of values.entries()) {
    const at = rows[Math.floor(i / WIDTH)] * WIDTH + (i % WIDTH);
    expect(slope).toBeCloseTo((lossAt(at, 1e-5) - lossAt(at, -1e-5)) / 2e-5, 3);
  }
  extraLoss[Symbol.dispose]();
});
