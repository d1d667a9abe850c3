import { resolveSettings } from '@driftgraph/backbone/internal';
import { createMatrix } from '@driftgraph/core';
import { htne } from '@driftgraph/htne';
import { graphFromEvents } from '@driftgraph/temporal-graph';
import { expect, test } from 'vitest';

test("a pair's score is its intensity, with observed events in the history", async () => {
  const events = [
    ['a', 'd', 0],
    ['b', 'a', 10],
    ['a', 'c', 15],
  ];
  const graph = graphFromEvents(events.map(([source, target, time]) => ({ source, target, time })));
  const training = graph.slice(0, 2);
  const settings = resolveSettings(training, htne(), 'default', { history: 2 });
  const start = createMatrix(4, 1, [0, 1, 2, 4]);
  const encoder = await htne().create({
    graph: training,
    start,
    settings,
    preset: 'default',
    seed: 0,
    threads: 1,
  });
  await encoder.observe(graph.slice(2));
  const [score] = await encoder.score({
    sources: Int32Array.of(0),
    targets: Int32Array.of(3),
    times: Float64Array.of(20),
  });
  // The history of a is c, half a span ago, and b, a whole span ago.
  const [ofC, ofB] = [Math.exp(-4), Math.exp(-1)];
  const excitement = (ofC * Math.exp(-0.5) * -4 + ofB * Math.exp(-1) * -9) / (ofC + ofB);
  expect(score).toBeCloseTo(-16 + excitement, 6);
  encoder.dispose();
});
