import assert from 'node:assert/strict';
import type { Batch, TemporalGraph } from '@driftgraph/temporal-graph';
import type { Checks } from './learning-checks.ts';
import {
  batchOf,
  difference,
  EVENTS,
  type Event,
  graphOf,
  NODES,
  Probe,
  type StartTrial,
  someEvents,
  WIDTH,
} from './trial.ts';

/** The first event of time 6, and of a batch. */
const NOW = 24;
const LATER: Event[] = someEvents(12, 30);
const AFTER_ALL = 50;

/** The events from `first` on get each other's targets, so degrees and times stay as they were. */
function rewiredFrom(first: number): TemporalGraph {
  const count = EVENTS.length - first;
  return graphOf(
    EVENTS.map(([source, target, time], event) => [
      source,
      event < first ? target : EVENTS[first + ((event - first + 5) % count)][1],
      time,
    ]),
  );
}

/** Steps without learning through the past and then `batches`. Returns the last loss and first sample's rows. */
async function look(start: StartTrial, graph: TemporalGraph, batches: Batch[]) {
  const { encoder } = await start(graph);
  const extraLoss = new Probe();
  let loss = 0;
  for (const batch of [batchOf(graph, 0, NOW), ...batches]) {
    loss = await encoder.step(batch, { learningRate: 0, seed: 0, extraLoss });
  }
  return { loss, rows: extraLoss.seen.data.subarray(0, batches[0].stride * WIDTH) };
}

export const stateChecks: Checks = {
  async 'a step has no sight of later events'(start) {
    const batch = batchOf(graphOf(EVENTS), NOW, 4);
    const real = await look(start, graphOf(EVENTS), [batch]);
    const other = await look(start, rewiredFrom(NOW + 4), [batch]);
    assert.ok(difference([real.loss], [other.loss]) < 1e-5, 'Later events changed the loss.');
    assert.ok(difference(real.rows, other.rows) < 1e-5, 'Later events changed an embedding.');
  },

  async 'an event is not informed by itself, its ties or the rest of its batch'(start) {
    const graphs = [graphOf(EVENTS), rewiredFrom(NOW)];
    const rows = [];
    for (const graph of graphs) {
      // Only this first sample is the same in both. The batch before holds the events of its time.
      const [batch, real] = [batchOf(graph, NOW), batchOf(graphs[0], NOW)];
      batch.nodes.set(real.nodes.subarray(0, real.stride));
      batch.historyCounts[0] = real.historyCounts[0];
      batch.historyAges.set(real.historyAges.subarray(0, real.historyLength));
      rows.push((await look(start, graph, [batchOf(graph, NOW, 4), batch])).rows);
    }
    assert.ok(
      difference(rows[0], rows[1]) < 1e-5,
      'An embedding depends on events at or after its own time.',
    );
  },

  async 'scoring changes nothing'(start) {
    const [scored, plain] = [await start(), await start()];
    for (const trial of [scored, plain]) await trial.train();
    assert.deepEqual(await scored.show(), await scored.show(), 'Scoring twice gave two answers.');
    for (const { encoder } of [scored, plain]) await encoder.observe?.(graphOf(LATER));
    assert.deepEqual(await scored.show(AFTER_ALL), await plain.show(AFTER_ALL));
  },

  async 'a state saved within an epoch goes on exactly as the original does'(start) {
    const [original, copy] = [await start(), await start()];
    await original.train(0, NOW);
    const state = await original.encoder.save();
    const expected = [await original.train(NOW), await original.show()];
    await copy.encoder.restore(state);
    assert.deepEqual(
      [await copy.train(NOW), await copy.show()],
      expected,
      "save() must give a copy of all state, the optimiser's too.",
    );
  },

  async 'a state holds what was observed, and restoring an earlier one forgets it'(start) {
    const [original, copy] = [await start(), await start()];
    await original.train();
    const [before, shownBefore] = [await original.encoder.save(), await original.show(AFTER_ALL)];
    await original.encoder.observe?.(graphOf(LATER));
    await copy.encoder.restore(await original.encoder.save());
    assert.deepEqual(
      await copy.show(AFTER_ALL),
      await original.show(AFTER_ALL),
      'Observed events were lost.',
    );
    await original.encoder.restore(before);
    assert.deepEqual(
      await original.show(AFTER_ALL),
      shownBefore,
      'Observed events outlived restore().',
    );
  },

  async 'it takes a state from a graph with fewer nodes, and trains on'(start) {
    const small = await start();
    await small.train();
    const state = await small.encoder.save();
    const expected = (await small.encoder.embeddings()).data;
    const grown = await start(graphOf(EVENTS, NODES + 2));
    await grown.encoder.restore(state);
    const kept = (await grown.encoder.embeddings()).data.subarray(0, expected.length);
    assert.ok(difference(kept, expected) < 1e-5, "New nodes changed the old ones' embeddings.");

    const arrivals = LATER.map(([source, , time]): Event => [source, NODES + (time % 2), time]);
    const updated = await start(graphOf([...EVENTS, ...arrivals], NODES + 2));
    await updated.encoder.restore(state);
    const values = [...(await updated.train(EVENTS.length)), ...(await updated.show())];
    assert.ok(values.every(Number.isFinite), 'A loss, embedding or score is not finite.');
  },
};
