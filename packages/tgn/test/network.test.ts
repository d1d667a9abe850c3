import { predictLinks } from '@driftgraph/backbone';
import { randomStart } from '@driftgraph/backbone/internal';
import { Random } from '@driftgraph/core';
import { graphFromEvents } from '@driftgraph/temporal-graph';
import { tf } from '@driftgraph/tensor';
import { tgn } from '@driftgraph/tgn';
import { expect, test } from 'vitest';
import { testNeuralBackbone } from '../../backbone/test/neural-suite.ts';

testNeuralBackbone(tgn({ width: 8, neighbours: 3 }), tf);

test('TGN learns from event features who comes back', async () => {
  // In each round half of the users get a good item, and only those return for the prize.
  const random = new Random(2);
  const events = [];
  for (let round = 0; round < 60; round++) {
    for (let item = 0; item < 20; item++) {
      const good = random.below(2);
      events.push({ source: 'critic', target: `item${item}`, time: 2 * round, features: [good] });
      if (good)
        events.push({ source: 'buyer', target: `item${item}`, time: 2 * round + 1, features: [0] });
    }
  }
  const aucOf = async (given) => {
    const options = {
      backbone: tgn({ width: 16, neighbours: 2 }),
      batchSize: 10,
      epochs: 2,
      horizon: 1,
      learningRate: 0.01,
    };
    const start = ({ nodeCount }) => randomStart(nodeCount, 0, 8);
    return (await predictLinks(graphFromEvents(given), { ...options, start, candidates: 1 })).test
      .auc;
  };
  const blind = await aucOf(events.map((event) => ({ ...event, features: undefined })));
  expect(await aucOf(events)).toBeGreaterThan(blind + 0.1);
});
