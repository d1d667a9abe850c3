import { readFileSync } from 'node:fs';
import { conformanceTests } from '@driftgraph/backbone';
import { describe, expect, test } from 'vitest';
import dotProduct from '../backbones/dot-product.js';
import historyMixer from '../backbones/history-mixer.js';

for (const backbone of [dotProduct, historyMixer]) {
  for (const { title, run } of conformanceTests(backbone)) test(title, run);
}

/** The plain example, with some of its encoder replaced. */
const altered = (change) => ({
  ...dotProduct,
  create(context) {
    const encoder = dotProduct.create(context);
    return { ...encoder, ...change(encoder, context) };
  },
});

/** Runs `before` ahead of each step. It is given a way to push a node's row. */
const pushing = (before) =>
  altered((encoder, context) => ({
    step(batch, step) {
      const { data, columns } = encoder.embeddings();
      before(
        (node, amount) => data.set([data[node * columns] + amount], node * columns),
        batch,
        context,
      );
      return encoder.step(batch, step);
    },
  }));

const partners = ({ sources, targets }, node, keep) =>
  targets.reduce(
    (sum, target, event) => sum + (sources[event] === node && keep(event) ? target : 0),
    0,
  );

const FAULTS = {
  'narrower output': [
    "start's width",
    altered(() => ({ embeddings: () => ({ rows: 13, columns: 2, data: new Float32Array(26) }) })),
  ],
  'a changed start': ["start's width", pushing((_push, _batch, { start }) => start.data.fill(1))],
  'a gradient of the wrong sign': [
    'its own loss',
    altered((encoder) => ({
      step: (batch, step) => encoder.step(batch, { ...step, learningRate: -step.learningRate }),
    })),
  ],
  'an extra loss that is never asked': [
    'extra loss',
    altered((encoder) => ({
      step: (batch, step) => encoder.step(batch, { ...step, extraLoss: undefined }),
    })),
  ],
  'an extra gradient that is thrown away': [
    'extra loss',
    altered((encoder) => ({
      step(batch, { extraLoss, ...step }) {
        extraLoss?.gradient(batch, encoder.embeddings());
        return encoder.step(batch, step);
      },
    })),
  ],
  'a mean in place of a sum': [
    'weighted sum',
    altered((encoder) => ({ step: (batch, step) => encoder.step(batch, step) / batch.size })),
  ],
  'unseeded noise': ['same seed', pushing((push) => push(0, Math.random()))],
  'raw times': ['origin of time', pushing((push, batch) => push(0, Math.sin(batch.times[0])))],
  'a division by an empty history': [
    'no history',
    pushing((push, batch) => push(0, 0 / batch.historyCounts[0])),
  ],
  'a gradient that forgets all but the last use of a node': [
    'triangle',
    altered((encoder) => ({
      step(batch, step) {
        const loss = encoder.step(batch, { ...step, learningRate: 0 });
        const last = batch.weights.map((_, sample) => Number(sample === batch.size - 1));
        encoder.step({ ...batch, weights: last }, { ...step, extraLoss: undefined });
        return loss;
      },
    })),
  ],
  'neighbours from the whole graph': [
    'later events',
    pushing((push, { nodes }, { graph }) =>
      push(nodes[0], partners(graph, nodes[0], () => true) / 99),
    ),
  ],
  'neighbours of the same time': [
    'its ties',
    pushing((push, { nodes, times }, { graph }) => {
      for (const [event, target] of graph.targets.entries()) {
        if (graph.times[event] === times[0]) push(nodes[0], (target * graph.sources[event]) / 99);
      }
    }),
  ],
  'a score that learns': [
    'scoring changes nothing',
    altered((encoder) => ({
      score(pairs) {
        encoder.embeddings().data[0] += 1;
        return encoder.score(pairs);
      },
    })),
  ],
  'a saved view in place of a copy': [
    'within an epoch',
    altered((encoder) => ({ save: () => ({ table: encoder.embeddings().data }) })),
  ],
  'observed events that are not saved': [
    'what was observed',
    altered((encoder) => {
      let observed = 0;
      return {
        observe: (events) => {
          observed += events.eventCount;
        },
        score: (pairs) => encoder.score(pairs).map((score) => score + observed),
      };
    }),
  ],
  'a restore that needs the same size': [
    'fewer nodes',
    altered((encoder) => ({
      restore: (state) =>
        state.table.length === encoder.embeddings().data.length && encoder.restore(state),
    })),
  ],
};

describe('the conformance suite catches', () => {
  test.each(Object.entries(FAULTS))('%s', async (_fault, [words, backbone]) => {
    const check = conformanceTests(backbone).find(({ title }) => title.includes(words));
    await expect(check.run()).rejects.toMatchObject({ name: 'AssertionError' });
  });
});

test('the guide shows the plain example as it is', () => {
  const read = (path) => readFileSync(new URL(path, import.meta.url), 'utf8');
  const source = read('../backbones/dot-product.js');
  expect(read('../../docs/writing-a-backbone.md')).toContain(
    source.slice(source.indexOf('import')),
  );
});
