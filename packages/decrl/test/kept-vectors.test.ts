import { plantedFacts } from '@driftgraph/datasets';
import { buildTimeline, Network, resolveSettings } from '@driftgraph/decrl';
import { expect, test } from 'vitest';
import { takeCensus } from '../src/census.ts';
import { keptVectors } from '../src/kept-vectors.ts';
import { Numbering } from '../src/numbering.ts';

test('kept vectors are those of the encoder, which runs again only for entities that it has not seen', async () => {
  const timeline = buildTimeline(
    plantedFacts({ entities: 5000, snapshots: 3, factsPerSnapshot: 3000 }),
  );
  const { nodeCount } = timeline.graph;
  const settings = resolveSettings({ dimensions: 4, clusters: 2 });
  const { census, start } = await takeCensus(timeline, 3, settings, { threads: 1 });
  const create = () => new Network(timeline, census, settings, { seed: 1, start });
  let opened = 0;
  const open = () => {
    opened++;
    return create();
  };
  const encode = keptVectors(open, 3, nodeCount);
  for (const [entities, runs] of [
    [[7, 3], 1],
    [[3, 900], 1],
    [[nodeCount - 1, 7], 2],
  ]) {
    const wanted = new Numbering();
    wanted.rowsOf(Int32Array.from(entities));
    using network = create();
    const [actual, expected] = [encode(wanted), network.encode(3, entities)].map((encoding) => [
      ...encoding.entities.dataSync(),
      ...encoding.relations.dataSync(),
    ]);
    expect(actual).toEqual(expected.map((value) => expect.closeTo(value, 5)));
    expect(opened).toBe(runs);
  }
});
