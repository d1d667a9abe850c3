import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { dataPath, testOnRealData } from '../../../test/real-data.ts';
import { driftgraph, driftgraphJson, refusalOf } from './driftgraph.ts';

const folder = mkdtempSync(join(tmpdir(), 'driftgraph-links-'));
afterAll(() => rmSync(folder, { recursive: true }));

function fileOf(name: string, count: number, timeOf: (row: number) => number) {
  const rows = Array.from(
    { length: count },
    (_, i) => `user${i % 20},item${i % 40},${timeOf(i)}\n`,
  );
  writeFileSync(join(folder, name), `source,target,time\n${rows.join('')}`);
  return join(folder, name);
}
const events = fileOf('events.csv', 1000, (row) => row);
const example = (name: string) => join(import.meta.dirname, '../../../examples/backbones', name);

test.each(['htne', example('dot-product.js'), example('history-mixer.js')])(
  'links predicts regular pairs with %s',
  async (backbone) => {
    const result = await driftgraphJson('links', events, '--backbone', backbone);
    expect(result).toMatchObject({ trainingEvents: 700, events: 150, twoSided: true });
    expect(Math.min(result.averagePrecision, result.auc)).toBeGreaterThan(0.8);
    expect(result.forecaster.test.seenPairs).toEqual(result.seenPairs);
  },
);

test('links prints a table with the baseline, and keeps its record in --out', async () => {
  const out = join(folder, 'run');
  const { stdout } = await driftgraph('links', events, '--out', out);
  expect(stdout).toMatch(/^test +forecaster +\d+\.\d%/m);
  expect(stdout).toMatch(/^test +seen pairs +\d+\.\d%/m);
  expect(JSON.parse(readFileSync(join(out, 'run.json'), 'utf8')).results.events).toBe(150);
});

test('links takes a split, and ranks among all candidates', async () => {
  const flags = ['--split', '80,10,10', '--candidates', 'all', '--horizon', 1];
  const result = await driftgraphJson('links', events, ...flags);
  expect(result).toMatchObject({ trainingEvents: 800, events: 100 });
  // A user alternates between two items: the baseline ties them, and the forecaster knows the turn.
  expect(result.seenPairs.mrr).toBeCloseTo(1 / 1.5);
  expect(result.mrr).toBeGreaterThan(0.95);
  expect(await refusalOf('links', events, '--split', '80,20')).toContain('three numbers');
});

test('links starts from a file as cluster does, or from random rows', async () => {
  const start = join(folder, 'start.txt');
  const rows = Array.from({ length: 40 }, (_, i) => [`user${i} ${i} 1`, `item${i} ${i} -1`]);
  writeFileSync(start, rows.flat().join('\n'));
  expect((await driftgraphJson('links', events, '--start', start)).start).toBe('file');
  expect((await driftgraphJson('links', events, '--random-start')).start).toBe('random');
});

test('links refuses events at fewer than three times', async () => {
  const path = fileOf('two-times.csv', 100, (row) => row % 2);
  expect(await refusalOf('links', path)).toMatch(/three or more different times/);
});

testOnRealData('in one epoch TGN beats the baseline on CollegeMsg', async () => {
  const path = dataPath('collegemsg', 'CollegeMsg.txt.gz');
  const result = await driftgraphJson(
    'links',
    path,
    '--backbone=tgn',
    '--epochs=1',
    '--candidates=1',
  );
  expect(result.averagePrecision).toBeGreaterThan(result.seenPairs.averagePrecision + 0.03);
});
