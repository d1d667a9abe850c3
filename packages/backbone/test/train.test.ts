import { conformanceTests, fitBackbone, train } from '@driftgraph/backbone';
import { resolveSettings } from '@driftgraph/backbone/internal';
import { graphFromEvents } from '@driftgraph/temporal-graph';
import { expect, test } from 'vitest';

const graph = graphFromEvents(
  Array.from({ length: 50 }, (_, time) => ({ source: time % 7, target: time % 5, time })),
);

/** A backbone that learns nothing, and notes what the loop does with it. */
function recorder(traits = {}) {
  const seen = { times: [], sizes: [], rates: [], epochs: 0, disposed: false };
  const create = ({ start }) => ({
    beginEpoch: () => void seen.epochs++,
    step(batch, { learningRate }) {
      seen.times.push(...batch.times.subarray(0, batch.size));
      seen.sizes.push(batch.size);
      seen.rates.push(learningRate);
      return 2 * batch.size;
    },
    embeddings: () => start,
    dispose: () => Object.assign(seen, { disposed: true }),
  });
  return { seen, backbone: { name: 'recorder', create, ...traits } };
}

test('a backbone that needs time order gets whole events in that order', async () => {
  const { seen, backbone } = recorder({ needsTimeOrder: true });
  await fitBackbone(graph, { backbone, epochs: 1, batchSize: 39 });
  expect(seen.sizes).toEqual([40, 40, 20]);
  expect(seen.times).toEqual([...graph.times].flatMap((time) => [time, time]));
  await expect(fitBackbone(graph, { backbone, order: 'shuffled' })).rejects.toThrow('time order');
});

test('each shuffled epoch has an order of its own, and the log holds mean losses', async () => {
  const { seen, backbone } = recorder();
  const progress = [];
  const { log } = await fitBackbone(graph, {
    backbone,
    epochs: 2,
    batchSize: 30,
    onProgress: (p) => progress.push(p),
  });
  expect(seen.times.slice(0, 100)).not.toEqual(seen.times.slice(100));
  expect(seen.epochs).toBe(2);
  expect(log).toEqual({ steps: 8, samples: 200, losses: [{ temporal: 2 }, { temporal: 2 }] });
  expect(progress.at(-1)).toEqual({ phase: 'training', done: 8, total: 8, epoch: 2, loss: 2 });
});

test("the caller's settings beat the backbone's, and a linear schedule falls towards 0", async () => {
  const { seen, backbone } = recorder({
    defaults: () => ({ epochs: 9, learningRate: 4, schedule: 'linear' }),
  });
  await fitBackbone(graph, { backbone, epochs: 4 });
  expect(seen.rates).toEqual([4, 3, 2, 1]);
});

test('a timer can abort a long run, and the encoder is then disposed', async () => {
  const { seen, backbone } = recorder();
  const run = fitBackbone(graph, { backbone, epochs: 1e9, signal: AbortSignal.timeout(20) });
  await expect(run).rejects.toMatchObject({ name: 'TimeoutError' });
  expect(seen.disposed).toBe(true);
});

test('training can be confined to some events, and stopped after an epoch', async () => {
  const { seen, backbone } = recorder();
  const settings = resolveSettings(graph, backbone, 'default', { epochs: 5, order: 'time' });
  await train(backbone.create({}), graph, {
    settings,
    events: Int32Array.of(3, 8),
    afterEpoch: () => 'stop',
  });
  expect(seen).toMatchObject({ times: [3, 3, 8, 8], epochs: 0 });
});

test('an array of events and a function that makes a backbone are taken as they are meant', async () => {
  const { seen, backbone } = recorder();
  await fitBackbone([{ source: 'a', target: 'b', time: 4 }], {
    backbone: () => backbone,
    epochs: 1,
  });
  expect(seen.times).toEqual([4, 4]);
  expect(conformanceTests(() => backbone)[0].title).toMatch(/^recorder: /);
});

test.each([
  [{ lr: 1 }, 'fitBackbone has no option "lr". Did you mean "learningRate"?'],
  [{ backbone: 'htne' }, 'as htne() returns), not "htne".'],
  [{ preset: 'Paper' }, 'preset must be one of default, paper'],
])('the options %j are refused by name', async (options, message) => {
  const { backbone } = recorder();
  await expect(fitBackbone(graph, { backbone, ...options })).rejects.toThrow(message);
});
