import { extraLossOf, resolveSettings } from '@driftgraph/backbone/internal';
import { createMatrix } from '@driftgraph/core';
import { htne } from '@driftgraph/htne';
import { createBatch, graphFromEvents } from '@driftgraph/temporal-graph';
import { ClusteringObjective } from '@driftgraph/tgc';
import { describe, expect, test } from 'vitest';
import reference from '../../../test/fixtures/tgc-loss.json';

const matrixOf = (rows) => createMatrix(rows.length, rows[0].length, rows.flat());
const [start, z, centres] = [reference.z0, reference.z, reference.centres].map(matrixOf);
const graph = graphFromEvents(
  reference.z.map((_, node) => ({ source: node, target: 0, time: node })),
);

function batchOf(samples, weight = 1) {
  const batch = createBatch(samples.length, 3, 5);
  batch.size = samples.length;
  batch.weights.fill(weight);
  for (const [i, { source, target, negatives, history, historyTimes, time }] of samples.entries()) {
    const padding = Array(3 - history.length).fill(source);
    batch.nodes.set([source, target, ...negatives, ...history, ...padding], i * batch.stride);
    batch.historyCounts[i] = history.length;
    batch.historyAges.set(
      historyTimes.map((earlier) => time - earlier),
      i * 3,
    );
  }
  return batch;
}

function expectClose(actual, expected, scale = 1) {
  const errors = expected.flat().map((value, i) => Math.abs(actual[i] - scale * value));
  expect(errors.length).toBe(actual.length);
  expect(Math.max(...errors)).toBeLessThan(1e-4);
}

function objectiveOf(weights, batchSize = 6) {
  const losses = { nodeWeight: 0, batchWeight: 0, ...weights };
  const objective = new ClusteringObjective({
    ...losses,
    start,
    centres,
    batchSize,
    threads: 2,
  });
  objective.beginEpoch();
  return objective;
}

/** One SGD step of rate 1 from the reference's z and δ: what it takes away is the gradient. */
async function stepHtne(margin, batch, extraLoss) {
  const backbone = htne({ margin, optimiser: 'sgd' });
  const settings = resolveSettings(graph, backbone, 'paper', {});
  const encoder = await backbone.create({
    graph,
    start: z,
    settings,
    preset: 'paper',
    seed: 0,
    threads: 2,
  });
  await encoder.restore({
    ...(await encoder.save()),
    'decay.values': Float32Array.from(reference.delta),
  });
  const value = await encoder.step(batch, { learningRate: 1, seed: 0, extraLoss });
  const after = await encoder.save();
  encoder.dispose();
  return {
    value,
    z: z.data.map((before, i) => before - after['embedding.values'][i]),
    delta: reference.delta.map((before, i) => before - after['decay.values'][i]),
  };
}

test.each([0, 1])(
  'the Hawkes loss with margin %i and its gradients match PyTorch',
  async (margin) => {
    const { value, perSample, gradients } = reference[`temMargin${margin}`];
    const step = await stepHtne(margin, batchOf(reference.samples));
    expectClose([step.value], [value]);
    expectClose(step.z, gradients.z);
    expectClose(step.delta, gradients.delta);
    for (const [i, sample] of reference.samples.entries()) {
      expectClose([(await stepHtne(margin, batchOf([sample]))).value], [perSample[i]]);
    }
  },
);

describe.each(['node', 'batch'])('the %s-level loss', (name) => {
  const { value, gradients } = reference[name];

  test('and its gradients match PyTorch, on the path that any backbone takes', async () => {
    const objective = objectiveOf({ [`${name}Weight`]: 0.5 });
    const batch = batchOf(reference.samples);
    const { rows, values } = extraLossOf(objective.terms, 2).gradient(batch, z);
    objective.endStep(batch, { learningRate: 0 });
    const dense = new Float32Array(z.data.length);
    for (const [i, row] of rows.entries()) dense.set(values.subarray(i * 8, i * 8 + 8), row * 8);
    expectClose([objective.terms[0].value], [value], 0.5);
    expectClose(dense, gradients.z, 0.5);
    expectClose(objective.centreGradient, gradients.centres, 0.5);
  });
});

test.each([
  ['within its own pass', (loss) => loss],
  ['from a gradient alone', ({ gradient }) => ({ gradient })],
])('HTNE steps on the sum of all three losses %s, over many weighted chunks', async (_, hand) => {
  const batch = batchOf(Array(16).fill(reference.samples).flat(), 1 / 16);
  const objective = objectiveOf({ nodeWeight: 1, batchWeight: 1 }, batch.size);
  const step = await stepHtne(1, batch, hand(extraLossOf(objective.terms, 2)));
  objective.endStep(batch, { learningRate: 0 });
  const parts = [reference.temMargin1, reference.node, reference.batch];
  const sum = (i) => parts.reduce((total, part) => total + part.gradients.z.flat()[i], 0);
  expectClose(
    [step.value, ...objective.terms.map((term) => term.value)],
    parts.map((part) => part.value),
  );
  expectClose(step.z, [...step.z.keys()].map(sum));
  expectClose(step.delta, reference.temMargin1.gradients.delta);
  expectClose(objective.centreGradient, reference.node.gradients.centres);
});
