import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, expect, test } from 'vitest';

const out = mkdtempSync(join(tmpdir(), 'decrl-examples-'));
afterAll(() => rmSync(out, { recursive: true }));

async function run(name) {
  const script = join(import.meta.dirname, `../${name}.ts`);
  const args = ['--import', 'tsx', script, '--quick', '--threads', '1', '--out', out];
  return (await promisify(execFile)(process.execPath, args)).stdout;
}

test('the table has a scored row for each model', async () => {
  expect((await run('decrl-table')).match(/'planted'.*'\d+\.\d\d'/g)).toHaveLength(3);
});

test('the ablation has a scored row for each part left out', async () => {
  expect((await run('decrl-ablation')).match(/'without [a-z-]+'.*'\d+\.\d\d'/g)).toHaveLength(6);
});

test('the map of blocs names its entities', async () => {
  expect(await run('decrl-blocs')).toContain('period 3');
  expect(readFileSync(join(out, 'decrl-blocs-quick/blocs-3.svg'), 'utf8')).toMatch(/>e\d+</);
});
