import assert from 'node:assert/strict';
import { TemporalGraph } from '@driftgraph/temporal-graph';
import { checkGradient } from './gradient-check.ts';
import {
  batchOf,
  difference,
  EVENTS,
  EVENTS_PER_BATCH,
  type Event,
  graphOf,
  NODES,
  Probe,
  type StartTrial,
  WIDTH,
} from './trial.ts';

export type Checks = Record<string, (start: StartTrial) => Promise<void>>;

const STILL = { learningRate: 0, seed: 0 };
const MIDDLE = 24;

export const learningChecks: Checks = {
  async "it gives a finite row of the start's width for each node, and leaves the start alone"(
    start,
  ) {
    const trial = await start();
    const given = trial.start.data.slice();
    assert.ok((await trial.train()).every(Number.isFinite), 'A loss is not a finite number.');
    const { rows, columns, data } = await trial.encoder.embeddings();
    assert.deepEqual([rows, columns, data.length], [NODES, WIDTH, NODES * WIDTH]);
    assert.ok((await trial.show()).every(Number.isFinite), 'An embedding or score is not finite.');
    assert.deepEqual(trial.start.data, given, 'It changed the starting embedding.');
  },

  async 'a step follows the finite-difference gradient of its own loss'(start) {
    const { encoder, graph } = await start();
    await checkGradient(encoder, batchOf(graph, MIDDLE), 0);
  },

  async 'a step asks an extra loss once, and follows its gradient too'(start) {
    const { encoder, graph } = await start();
    const extraLoss = new Probe();
    await encoder.step(batchOf(graph, MIDDLE), { ...STILL, extraLoss });
    assert.equal(extraLoss.calls, 1, `It called extraLoss.gradient ${extraLoss.calls} times.`);
    await checkGradient((await start()).encoder, batchOf(graph, MIDDLE), 10);
  },

  async 'its loss is a weighted sum over the samples'(start) {
    const lossOf = async (size: number, weigh: (sample: number) => number) => {
      const { encoder, graph } = await start();
      const batch = batchOf(graph, MIDDLE);
      batch.size = size;
      batch.weights.set(batch.weights.map((_, sample) => weigh(sample)));
      return encoder.step(batch, STILL);
    };
    const half = await lossOf(EVENTS_PER_BATCH, () => 1);
    const tripled = await lossOf(2 * EVENTS_PER_BATCH, (at) => (at < EVENTS_PER_BATCH ? 3 : 0));
    // Loose, as dropout may fall differently in a larger batch.
    assert.ok(
      difference([3 * half], [tripled]) < 0.1,
      `Samples with a loss of ${half} gave ${tripled} at weight 3, beside others at weight 0.`,
    );
  },

  async 'the same seed gives the same result, on one thread or two'(start) {
    const results = [];
    for (const threads of [1, 1, 2]) {
      const trial = await start(undefined, threads);
      results.push([await trial.train(), await trial.show()]);
    }
    assert.deepEqual(results[1], results[0], 'Two equal runs differ.');
    assert.deepEqual(results[2], results[0], 'The number of threads changed the result.');
  },

  async 'the unit and the origin of time do not matter'(start) {
    const graph = graphOf(EVENTS);
    const times = graph.times.map((time) => 1.7e9 + (86400 / 7) * time);
    const results = [];
    for (const variant of [graph, new TemporalGraph({ ...graph, times })]) {
      const trial = await start(variant);
      await trial.train();
      results.push(await trial.show());
    }
    assert.ok(
      difference(results[0], results[1]) < 1e-3,
      'Shifting and rescaling the times changed the result.',
    );
  },

  async 'it handles nodes with no history'(start) {
    const trial = await start();
    const batch = batchOf(trial.graph, 0, 4);
    batch.nodes[2] = NODES - 1;
    const extraLoss = new Probe(1);
    const loss = await trial.encoder.step(batch, { learningRate: 0.01, seed: 0, extraLoss });
    const values = [loss, ...extraLoss.seen.data, ...(await trial.encoder.embeddings()).data];
    assert.ok(values.every(Number.isFinite), 'A loss or an embedding is not finite.');
  },

  async 'it handles a triangle inside one batch'(start) {
    const triangle: Event[] = [
      [0, 1, 20],
      [1, 2, 21],
      [2, 0, 22],
    ];
    const trial = await start(graphOf([...EVENTS, ...triangle]));
    await checkGradient(trial.encoder, batchOf(trial.graph, EVENTS.length, 3), 1);
    assert.ok((await trial.show()).every(Number.isFinite), 'An embedding or score is not finite.');
  },
};
