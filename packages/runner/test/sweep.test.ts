import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runCluster, runLinks, writeSample } from '@driftgraph/runner';
import { runSweep } from '@driftgraph/runner/sweep';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../../../test/temporary-folder.ts';

async function noisyData(nodes = 60) {
  const data = temporaryFolder();
  await writeSample({ out: data, nodes, communities: 3, mixing: 0.55 });
  return data;
}

test('the summary has the mean and spread of the runs that its cells stand for', async () => {
  // Enough nodes for two seeds to disagree about some.
  const data = await noisyData(300);
  const options = { clusters: 3, epochs: 1, dimensions: 8, columns: [1, 2, 3] };
  const { summary } = await runSweep(
    {
      data: [{ path: 'events.csv', labels: 'labels.csv' }, 'missing.csv'],
      options: { ...options, history: [1, 2] },
      seeds: [1, 2],
    },
    { data, threads: 1 },
  );
  expect(summary.map(({ position, finished, failed }) => [position, finished, failed])).toEqual([
    [{ data: 'events.csv', history: 1 }, 2, 0],
    [{ data: 'events.csv', history: 2 }, 2, 0],
    [{ data: 'missing.csv', history: 1 }, 0, 2],
    [{ data: 'missing.csv', history: 2 }, 0, 2],
  ]);
  const direct = { ...options, history: 2, labels: join(data, 'labels.csv') };
  const nmiOf = async (seed) =>
    (await runCluster(join(data, 'events.csv'), { ...direct, seed })).metrics.nmi;
  const [a, b] = [await nmiOf(1), await nmiOf(2)];
  expect(a).not.toBe(b);
  expect(summary[1].mean.nmi).toBeCloseTo((a + b) / 2, 12);
  expect(summary[1].deviation.nmi).toBeCloseTo(Math.abs(a - b) / Math.SQRT2, 12);
});

test('cells run again once a file that their backbone loads is edited, and only they', async () => {
  const data = await noisyData();
  const write = (name, text) => writeFileSync(join(data, name), text);
  const backbone = (file) => `export default { name: 'own', create: async ({ start }) => {
    await import('./${file}');
    return { step: () => 0, embeddings: () => start, save: () => ({}), restore() {} };
  } };`;
  write('a.mjs', backbone('helper.cjs'));
  write('b.mjs', backbone('other.mjs'));
  write('helper.cjs', "require('./deep.json');");
  write('deep.json', '1');
  write('other.mjs', '');
  const options = { backbone: ['htne', './a.mjs', './b.mjs'], epochs: 1, dimensions: 4 };
  const grid = { command: 'links', data: ['events.csv'], options };
  const sweep = () => runSweep(grid, { data, out: join(data, 'out') });
  expect(await sweep()).toMatchObject({ skipped: 0, failed: 0 });
  expect((await sweep()).skipped).toBe(3);
  write('deep.json', '2');
  expect((await sweep()).skipped).toBe(2);
  write('other.mjs', 'throw new Error("edited");');
  expect(await sweep()).toMatchObject({ skipped: 2, failed: 1 });
});

test('a run refuses an unknown option before it reads anything', async () => {
  await expect(runCluster('missing.csv', { k: 7 })).rejects.toThrow('Did you mean "clusters"?');
  await expect(runLinks('missing.csv', { sep: ';' })).rejects.toThrow('Did you mean "delimiter"?');
  await expect(runSweep('missing.json', { thread: 1 })).rejects.toThrow('Did you mean "threads"?');
});

test('a stopped sweep has written what ended, and goes on from there', async () => {
  const data = await noisyData();
  const out = join(data, 'out');
  const grid = { data: ['events.csv'], options: { clusters: 3, epochs: 1 }, seeds: [1, 2, 3] };
  const controller = new AbortController();
  const onProgress = ({ done }) => done === 2 && controller.abort();
  const stopped = runSweep(grid, { data, out }, { onProgress, signal: controller.signal });
  await expect(stopped).rejects.toThrow('aborted');
  expect(readFileSync(join(out, 'results.csv'), 'utf8').trim().split('\n')).toHaveLength(3);
  expect(await runSweep(grid, { data, out })).toMatchObject({ skipped: 2, failed: 0 });
  await expect(runSweep(grid, { data, out: data })).rejects.toThrow('holds an earlier run');
});

test('cells can predict links and forecast, and a list can be one value of an option', async () => {
  const data = await noisyData();
  const facts = Array.from(
    { length: 120 },
    (_, i) => `e${i % 6},r${i % 3},e${(i + 1) % 6},${Math.floor(i / 6)}`,
  );
  writeFileSync(join(data, 'facts.csv'), `subject,relation,object,time\n${facts.join('\n')}\n`);
  const options = { epochs: 1, dimensions: 8 };
  const machine = { data, threads: 1 };
  const ofLinks = { ...options, split: [60, 20, 20] };
  const links = await runSweep(
    { command: 'links', data: ['events.csv'], options: ofLinks },
    machine,
  );
  const direct = await runLinks(join(data, 'events.csv'), ofLinks);
  expect(links.summary[0].mean.auc).toBe(direct.auc);
  expect(links.table).toMatch(/averagePrecision %.*\| mrr %.*seenPairs mrr %/);

  const without = ['fusion', 'alignment'];
  const grid = { command: 'forecast', data: ['facts.csv'], options: { ...options, without } };
  const { results, table } = await runSweep(grid, machine);
  expect(results).toMatchObject([{ measures: { 'bothWay.filtered.hits1': 1 } }]);
  expect(table).toContain('mrr %');
});

test.each([
  ['{"data": ["a"], "seed": [1]}', '"seed" is not known'],
  ['{"data": ["a"], "options": {"epoch": 1}}', '"epoch" is not known'],
  ['{"data": ["a"], "options": {"epochs": "1"}}', '"epochs" cannot be "1"'],
  ['{"data": ["a"], "options": {"epochs": 1}, "models": {"m": {"epochs": 2}}}', 'two places'],
  ['{"data": ["a"], "seeds": [1, 1]}', 'twice'],
  ['{"data": []}', 'no cells'],
  ['{"data": ["a"]}', 'There is no a'],
  ['{}', '"data" is missing'],
  ['data: a', 'cannot be read as JSON'],
])('the grid %s is refused before any work', async (text, message) => {
  const path = join(temporaryFolder(), 'grid.json');
  writeFileSync(path, text);
  await expect(runSweep(path)).rejects.toThrow(message);
});
