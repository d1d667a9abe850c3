import { train } from '@driftgraph/backbone';
import { randomStart, resolveSettings } from '@driftgraph/backbone/internal';
import { InputError } from '@driftgraph/core';
import { graphFromEvents } from '@driftgraph/temporal-graph';
import { tgn } from '@driftgraph/tgn';
import { expect, test } from 'vitest';

const graph = graphFromEvents(
  ['ab', 'bc', 'ca', 'ad', 'db', 'cd'].map(([source, target], time) => ({ source, target, time })),
);

async function create(events) {
  const backbone = tgn({ width: 4 });
  const settings = resolveSettings(events, backbone, 'default', {
    batchSize: 2,
    epochs: 2,
    learningRate: 0,
  });
  const start = randomStart(4, 0, 4);
  const encoder = await backbone.create({
    graph: events,
    start,
    settings,
    preset: 'default',
    seed: 0,
    threads: 1,
  });
  return { encoder, settings };
}

test('an undirected event, trained on from both ends in each epoch, is remembered as if observed once', async () => {
  const [trained, observer] = [await create(graph), await create(graph.slice(0, 2))];
  await train(trained.encoder, graph, { settings: trained.settings });
  await trained.encoder.embeddings();
  await observer.encoder.observe(graph.slice(2));
  const [ofTraining, ofObserving] = [await trained.encoder.save(), await observer.encoder.save()];
  expect([...ofTraining['memory.times']]).toEqual([3, 4, 5, 5]);
  expect(ofTraining['memory.current']).toEqual(ofObserving['memory.current']);
  expect(ofTraining['memory.current']).not.toEqual(ofTraining['memory.previous']);
});

test('a time that the memory has passed is refused, as its score would know the answer', async () => {
  const { encoder } = await create(graph);
  const pair = { sources: Int32Array.of(2), targets: Int32Array.of(3) };
  await expect(encoder.score({ ...pair, times: Float64Array.of(5) })).rejects.toThrow(InputError);
  expect(await encoder.score({ ...pair, times: Float64Array.of(5.5) })).toHaveLength(1);
});

test('an option out of range is refused at once', () => {
  expect(() => tgn({ heads: 0 })).toThrow(/heads must be/);
});
