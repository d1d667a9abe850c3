import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { plantedGraph } from '@driftgraph/datasets';
import { loadBackbone, loadModel, runCluster, saveModel, writeSample } from '@driftgraph/runner';
import { graphFromEvents } from '@driftgraph/temporal-graph';
import { fitTgc } from '@driftgraph/tgc';
import { describe, expect, test, vi } from 'vitest';
import { temporaryFolder } from '../../../test/temporary-folder.ts';

const planted = { nodes: 24, events: 160, communities: 2 };
const small = { clusters: 2, dimensions: 8, batchSize: 80, threads: 1 };

describe.each(['htne', 'tgn', 'trend'])('with %s', (backbone) => {
  test('a saved model updates to the same bytes as the one in memory', async () => {
    const { graph } = plantedGraph(planted);
    const options = { ...small, epochs: 1, backbone: await loadBackbone(backbone) };
    const model = await fitTgc(graph.slice(0, 120), options);
    const path = join(temporaryFolder(), 'model.driftgraph');
    await saveModel(path, model);
    const bytes = [];
    for (const each of [await loadModel(path), model]) {
      expect((await each.update(graph, { threads: 1 })).newEvents).toBe(40);
      await saveModel(path, each);
      bytes.push(readFileSync(path));
    }
    expect(bytes[0].equals(bytes[1])).toBe(true);
  });

  test('a run stopped within an epoch resumes to the same bytes', async () => {
    const folder = temporaryFolder();
    await writeSample({ ...planted, out: folder });
    const run = async (name: string, resume?: boolean, context?) => {
      const options = { ...small, backbone, epochs: 2, out: join(folder, name), resume };
      await runCluster(join(folder, 'events.csv'), options, context);
      return readFileSync(join(options.out, 'model.driftgraph'));
    };
    const controller = new AbortController();
    // Progress is reported at intervals, so a fast clock has it reported at every step.
    const onProgress = ({ phase, done }) => phase === 'training' && done >= 5 && controller.abort();
    let now = 0;
    using _clock = vi.spyOn(performance, 'now').mockImplementation(() => (now += 30));
    await expect(run('stopped', false, { onProgress, signal: controller.signal })).rejects.toThrow(
      'aborted',
    );
    expect((await run('stopped', true)).equals(await run('unbroken'))).toBe(true);
  });
});

test('a model of format version 1 still opens, and takes new events', async () => {
  const model = await loadModel(join(import.meta.dirname, 'fixtures/version-1.driftgraph'));
  const groups = () => [0, 1].map((cluster) => model.membersOf(cluster).sort().join(' '));
  expect(groups()).toEqual(['ann bo cy dee', 'wu xi yan']);
  expect([model.graph.eventCount, model.embeddings.columns]).toEqual([19, 4]);
  const events = ['wu', 'xi', 'yan'].map((target) => ({ source: 'zoe', target, time: 20 }));
  expect(await model.update(graphFromEvents(events))).toEqual({
    newEvents: 3,
    newNodes: 1,
    moved: 0,
  });
  expect(groups()).toEqual(['ann bo cy dee', 'wu xi yan zoe']);
});
