import { once } from 'node:events';
import { readdirSync, readFileSync, renameSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename, dirname, join } from 'node:path';
import { DATASETS, getDataset, loadDataset, readEvents, readLabels } from '@driftgraph/datasets';
import { expect, onTestFinished, test } from 'vitest';
import { dataPath, testOnRealData } from '../../../test/real-data.ts';
import { folderOf, refusal } from './reading.ts';

/** Options that download from a server on loopback, into a new cache. */
async function serve(answer) {
  const server = createServer(answer).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => {
    server.close().closeAllConnections();
  });
  return { mirror: `http://127.0.0.1:${server.address().port}`, cache: folderOf(), folder: '' };
}

const cutOff = (_, response) =>
  response.writeHead(200, { 'content-length': 1000 }).write('0 1 0', () => response.destroy());

test.each([
  ['missing', (_, response) => response.writeHead(404).end(), /answered 404/],
  ['cut off', cutOff, /could not be downloaded/],
  ['corrupt', (_, response) => response.end('0 1 0\n'), /SHA-256/],
  [
    'redirected without end',
    (_, response) => response.writeHead(302, { location: '/' }).end(),
    /redirect/,
  ],
])('a download that is %s fails, and leaves nothing in the cache', async (_, answer, message) => {
  const options = await serve(answer);
  await expect(getDataset('patent', options)).rejects.toThrow(message);
  expect(readdirSync(options.cache)).toEqual([]);
});

test('a downloaded set is as readable to others as any new folder', async () => {
  const options = await serve(({ url }, response) =>
    response.end(url.includes('2id') ? 'a\t0\nb\t1\n' : '0 0 1 0\n'),
  );
  const { info, splits } = await loadDataset('wiki', options);
  expect(splits.test.entityNames).toEqual(['a', 'b']);
  expect(statSync(info.path).mode & 0o777).toBe(0o777 & ~process.umask());
});

test('a download that stalls can be aborted', async () => {
  const controller = new AbortController();
  const options = await serve(() => controller.abort(new Error('enough')));
  await expect(getDataset('patent', { ...options, signal: controller.signal })).rejects.toThrow(
    'enough',
  );
});

testOnRealData('a redirected download is cached, and then works offline', async () => {
  let requests = 0;
  const options = await serve(({ url }, response) => {
    requests++;
    if (url.startsWith('/moved')) response.end(readFileSync(dataPath('patent', basename(url))));
    else response.writeHead(302, { location: `/moved${url}` }).end();
  });
  await Promise.all([getDataset('patent', options), getDataset('patent', options)]);
  const before = requests;
  const { graph, labels } = await loadDataset('Patent', options);
  expect([graph.eventCount, labels.size, requests]).toEqual([41_916, 12_214, before]);
  expect(readdirSync(options.cache)).toEqual(['patent']);
});

testOnRealData('a set that comes as arrays becomes the same graph as its text', async () => {
  const options = await serve(({ url }, response) =>
    response.end(readFileSync(dataPath('dblp', 'source', basename(url)))),
  );
  const [fetched, local] = [await loadDataset('dblp', options), await loadDataset('dblp')];
  for (const column of ['sources', 'targets', 'times']) {
    expect(fetched.graph[column].join() === local.graph[column].join(), column).toBe(true);
  }
  expect([...fetched.labels].join()).toBe([...local.labels].join());
});

test('a set with no stable address says where to get it, and loads from a folder', async () => {
  const set = folderOf({ 'train.txt': '0 0 1 0' });
  const options = { folder: dirname(set), cache: folderOf() };
  expect(await refusal(getDataset('icews14c', options))).toMatch(/authors.*train.txt/);
  renameSync(set, join(dirname(set), 'ICEWS14C'));
  expect((await loadDataset('icews14c', options)).splits.train.factCount).toBe(1);
  expect(await refusal(getDataset('school', options))).toMatch('DRIFTGRAPH_DATA');
  expect(await refusal(getDataset('../etc', options))).toMatch('The sets are patent');
});

testOnRealData('each set has the counts that the catalogue gives', async () => {
  for (const { name, nodes, events, classes, relations } of DATASETS.filter(
    (set) => set.events && !set.obtainFrom,
  )) {
    const { graph, labels, splits } = await loadDataset(name);
    const facts = splits && splits.train.factCount + splits.valid.factCount + splits.test.factCount;
    expect({
      name,
      nodes: graph?.nodeCount ?? splits.train.entityCount,
      events: graph?.eventCount ?? facts,
      classes: classes && new Set(labels.values()).size,
      relations: splits?.train.relationCount,
    }).toEqual({ name, nodes, events, classes, relations });
  }
});

testOnRealData('other public logs load with no options', async () => {
  for (const [file, nodes, events] of [
    ['email-eu-core/email-eu-core.txt.gz', 986, 332_334],
    ['workplace2013/workplace_contacts1.dat', 92, 9827],
    ['workplace2015/workplace_contacts2.dat', 217, 78_249],
    ['dyglib-uci/ml_UCI-Msg.csv.gz', 1899, 59_834],
    ['konect-infectious/out.sociopatterns-infectious', 410, 17_298],
    ['jodie-lastfm-sample/lastfm.csv', 45, 39],
    ['drift/events.csv.gz', 2000, 60_000],
  ]) {
    const graph = await readEvents(dataPath(file));
    expect([file, graph.nodeCount, graph.eventCount]).toEqual([file, nodes, events]);
  }
  expect((await readLabels(dataPath('email-eu-core/node2label.txt'))).size).toBe(965);
});
