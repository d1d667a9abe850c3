import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadModel, runCluster, runUpdate, scoreFiles } from '@driftgraph/runner';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../../../test/temporary-folder.ts';

function writeFiles(contents: Record<string, string | Buffer>) {
  const folder = temporaryFolder();
  const paths = Object.entries(contents).map(([name, text]) => {
    writeFileSync(join(folder, name), text);
    return [name, join(folder, name)];
  });
  return { out: join(folder, 'run'), ...Object.fromEntries(paths) };
}

const events = 'source,target,time\na,b,1\nc,d,2\nb,a,3\nd,c,4\n';
const features = 'node,x,z\nd,0,4\nc,0,3\nb,2,0\na,1,0\ne,5,5\n';
const untrained = { clusters: 2, epochs: 0, threads: 1 };

test('a start file is the starting embedding, whose rows end with length 1', async () => {
  const paths = writeFiles({ events, features });
  await runCluster(paths.events, { ...untrained, start: paths.features, out: paths.out });
  expect([...(await loadModel(paths.out)).embeddings.data]).toEqual([1, 0, 1, 0, 0, 1, 0, 1]);
});

test('features join the graph, and an update matches their columns by name', async () => {
  const paths = writeFiles({
    events,
    first: 'node,x,y\na,1,0\nb,2,0\nc,0,3\nd,0,4\n',
    later: 'node,y,x\ne,6,5\na,0,1\n',
    more: 'source,target,time\ne,a,5\n',
  });
  await runCluster(paths.events, { ...untrained, features: paths.first, out: paths.out });
  await runUpdate(paths.out, paths.more, { features: paths.later });
  expect([...(await loadModel(paths.out)).graph.nodeFeatures.data]).toEqual([
    1, 0, 2, 0, 0, 3, 0, 4, 5, 6,
  ]);
});

test('an encoder gets the features, and an update needs those of new nodes', async () => {
  const { out, ...paths } = writeFiles({ events, features, more: 'source,target,time\ne,a,5\n' });
  const options = { ...untrained, backbone: 'trend', dimensions: 4, features: paths.features, out };
  await runCluster(paths.events, options);
  await expect(runUpdate(out, paths.more)).rejects.toThrow('Give theirs with --features');
  await runUpdate(out, paths.more, { features: paths.features, epochs: 0 });
  const { nodeFeatures } = (await loadModel(out)).graph;
  expect([...nodeFeatures.data]).toEqual([1, 0, 2, 0, 0, 3, 0, 4, 5, 5]);
});

test('ids that look like formulas are written harmless, and score as themselves', async () => {
  const paths = writeFiles({
    events: 'source,target,time\n=1+1,"a,b",1\nc,d,2\n',
    labels: 'node,label\n=1+1,x\n"a,b",x\nc,y\nd,y\n',
  });
  await runCluster(paths.events, { ...untrained, out: paths.out });
  const clusters = join(paths.out, 'clusters.csv');
  expect(readFileSync(clusters, 'utf8')).toMatch(/^'=1\+1,/m);
  expect((await scoreFiles(clusters, paths.labels)).scored).toBe(4);
});

test('timelines score as the mean of their windows, and plain labels stand for each', async () => {
  const paths = writeFiles({
    found: 'window,start,end,node,cluster\n0,0,1,a,7\n0,0,1,b,8\n2,2,3,a,7\n2,2,3,b,7\n2,2,3,c,7\n',
    known: 'window,node,community\n0,a,0\n0,b,1\n1,a,0\n2,a,0\n2,b,1\n',
    labels: 'a 0\nb 1\nc 1\n',
    strangers: 'x 0\ny 1\n',
  });
  expect(await scoreFiles(paths.found, paths.known)).toMatchObject({
    acc: 0.75,
    nmi: 0.5,
    scored: 4,
  });
  expect((await scoreFiles(paths.found, paths.labels)).acc).toBeCloseTo((1 + 2 / 3) / 2);
  await expect(scoreFiles(paths.labels, paths.strangers)).rejects.toThrow('no node in common');
});

test('flags for reading the labels do not spoil the clusters that a run wrote', async () => {
  const paths = writeFiles({
    events: 'source,target,time\nzoë,bo,1\n',
    labels: Buffer.from('node;label\nzoë;x\nbo;x\n', 'latin1'),
  });
  await runCluster(paths.events, { ...untrained, out: paths.out });
  const reading = { encoding: 'windows-1252', delimiter: ';' };
  const clusters = join(paths.out, 'clusters.csv');
  expect((await scoreFiles(clusters, paths.labels, reading)).scored).toBe(2);
});
