import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadModel } from '@driftgraph/runner';
import { readNpy } from '@driftgraph/store';
import { expect, test } from 'vitest';
import { driftgraph, driftgraphJson, refusalOf } from './driftgraph.ts';
import { readRows, repeatableFiles, sampleFolder } from './samples.ts';

test('a run reports its result, and writes files that agree with each other', async () => {
  const { folder, events, labels } = await sampleFolder();
  const out = join(folder, 'run');
  const flags = ['--clusters', 3, '--epochs', 2, '--dimensions', 8, '--soft'];
  const json = await driftgraphJson('cluster', events, '--labels', labels, '--out', out, ...flags);
  expect(json).toMatchObject({
    clusters: 3,
    epochs: 2,
    samples: 2 * 2 * 1200,
    sizes: [20, 20, 20],
  });
  expect(json.metrics).toMatchObject({ acc: 1, nmi: 1, ari: 1, f1: 1 });
  expect(json.samplesPerSecond).toBeCloseTo(json.samples / json.seconds.training);
  expect(await driftgraphJson('score', join(out, 'clusters.csv'), labels)).toEqual(json.metrics);

  const [header, ...rows] = readRows(join(out, 'clusters.csv'));
  const [, ...shares] = readRows(join(out, 'memberships.csv'));
  const { shape, data } = await readNpy(join(out, 'embeddings.npy'));
  const model = await loadModel(out);
  expect([header, shape]).toEqual([
    ['node', 'cluster', 'confidence'],
    [60, 8],
  ]);
  rows.forEach(([id, cluster, confidence], row) => {
    expect(model.clusterOf(id)).toBe(Number(cluster));
    expect([...model.embeddingOf(id)]).toEqual([...data.subarray(8 * row, 8 * row + 8)]);
    expect([shares[row][0], shares[row][1 + Number(cluster)]]).toEqual([id, confidence]);
  });
});

test('neither threads nor labels change a byte, and labels may cover only some nodes', async () => {
  const { folder, events, labels } = await sampleFolder();
  writeFileSync(labels, `${readFileSync(labels, 'utf8').split('\n', 11).join('\n')}\nstranger,0\n`);
  const [plain, labelled] = [join(folder, 'plain'), join(folder, 'labelled')];
  await driftgraphJson('cluster', events, '--epochs', 1, '--out', plain, '--threads', 1);
  const flags = ['--epochs', 1, '--out', labelled, '--threads', 3, '--labels', labels];
  expect((await driftgraphJson('cluster', events, ...flags)).metrics.scored).toBe(10);
  expect(repeatableFiles(labelled)).toEqual(repeatableFiles(plain));
});

test('by default the number of clusters is chosen, with its evidence and with progress', async () => {
  const { events } = await sampleFolder();
  const { stdout, stderr } = await driftgraph('cluster', events, '--epochs', 1);
  expect(stdout).toMatch(/8\d% of the ties' weight .* By chance, 3\d% would.*Clusters +3,/s);
  expect(stdout).not.toContain('no community structure');
  expect(stderr).toMatch(/^\[.*\] training {2}\d+%/m);
  expect(stderr).not.toContain('\r');
});

test('a graph of random events is said to have no communities', async () => {
  const { events } = await sampleFolder({ communities: 1 });
  expect((await driftgraph('cluster', events, '--epochs', 1)).stdout).toContain(
    'no community structure',
  );
});

test('bad input is refused before training, and leaves no folder', async () => {
  const { folder, events } = await sampleFolder();
  const out = join(folder, 'run');
  const strangers = join(folder, 'strangers.csv');
  writeFileSync(strangers, 'node,label\nann,0\nbo,1\n');
  for (const [args, message] of [
    [[join(folder, 'missing.csv')], 'missing.csv'],
    [[events, '--clusters', 61], 'only 60 nodes'],
    [[events, '--labels', strangers], 'labels none of the nodes'],
    [[events, '--backbone', 'hnte'], 'htne, tgn, trend'],
  ]) {
    const stderr = await refusalOf('cluster', ...args, '--out', out);
    expect(stderr).toContain(message);
    expect(stderr).not.toContain('%');
  }
  expect(existsSync(out)).toBe(false);
  expect(await refusalOf('cluster', 'missing.csv', '--out', folder)).toContain('--force');
});

test('training that diverges is a failure, with no results', async () => {
  const { folder, events } = await sampleFolder();
  const out = join(folder, 'run');
  const flags = ['--clusters', 3, '--epochs', 3, '--learning-rate', 1e30, '--out', out];
  const { code, stdout, stderr } = await driftgraph('cluster', events, ...flags);
  expect([code, stdout, existsSync(out)]).toEqual([1, '', false]);
  expect(stderr).toMatch(/error: Training diverged.*\n$/);
});
