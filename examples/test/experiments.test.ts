import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, expect, test } from 'vitest';

const out = mkdtempSync(join(tmpdir(), 'driftgraph-examples-'));
afterAll(() => rmSync(out, { recursive: true }));

async function run(name) {
  const script = join(import.meta.dirname, `../${name}.ts`);
  const args = ['--import', 'tsx', script, '--quick', '--threads', '1', '--out', out];
  return (await promisify(execFile)(process.execPath, args)).stdout;
}

test('the first example finds its five communities', async () => {
  expect(await run('first')).toMatch(/^5 communities\nNode \S+ is in cluster [0-4]\n$/);
});

test.each([
  ['tgc-table', 2],
  ['tgc-ablation', 6, 'nmi.svg'],
  ['tgc-sensitivity', 2, 'planted.svg'],
  ['tgc-batch-size', 2, 'planted-seconds.svg'],
  ['tgc-baselines', 1],
  ['transfer', 7, 'nmi.svg'],
])('%s prints a table of %i rows, and draws its chart', async (name, rows, chart = undefined) => {
  const printed = await run(name);
  expect(printed.match(/^│ +\d+ +│.*\d/gm)).toHaveLength(rows);
  expect(printed).not.toMatch(/NaN|undefined/);
  if (chart) expect(readFileSync(join(out, `${name}-quick`, chart), 'utf8')).toContain('<svg');
});

test('DECRL’s table has a scored row for each model', async () => {
  expect((await run('decrl-table')).match(/'planted'.*'\d+\.\d\d'/g)).toHaveLength(3);
});

test('DECRL’s ablation has a scored row for each part left out', async () => {
  expect((await run('decrl-ablation')).match(/'[a-z-]*no-[a-z-]+'.*'\d+\.\d\d'/g)).toHaveLength(7);
});

test('the map of blocs names its entities', async () => {
  expect(await run('decrl-blocs')).toContain('period 3');
  expect(readFileSync(join(out, 'decrl-blocs-quick/blocs-3.svg'), 'utf8')).toMatch(/>e\d+</);
});
