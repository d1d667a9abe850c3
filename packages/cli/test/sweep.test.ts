import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { driftgraph, driftgraphJson, refusalOf } from './driftgraph.ts';
import { sampleFolder } from './samples.ts';

test('a sweep survives cells that fail or crash, and a second one runs only what is left', async () => {
  const { folder, events } = await sampleFolder();
  const grid = join(folder, 'grid.json');
  writeFileSync(join(folder, 'crash.mjs'), 'process.exit(3);');
  const writeGrid = (models, seeds) => {
    const data = [{ name: 'a|b', path: 'events.csv', labels: 'labels.csv' }];
    writeFileSync(grid, JSON.stringify({ data, models, options: { epochs: 1 }, seeds }));
  };
  const good = { clusters: 3 };
  writeGrid({ crashes: { backbone: './crash.mjs' }, fails: { clusters: 999 }, good }, [1]);
  const first = await driftgraph('sweep', grid, '--threads', 1);
  expect([first.code, first.stderr]).toEqual([1, expect.stringContaining('2 of 3 cells failed')]);
  const written = (name) => readFileSync(join(folder, 'grid-results', name), 'utf8');
  expect(written('results.csv')).toMatch(/crashes.*code 3.*\n.*fails.*999.*\n.*good,1,3,1,1/);
  expect(written('summary.md')).toMatch(/^\| a\\\|b \| fails +\| 0 \(1 failed\)/m);

  writeGrid({ renamed: good }, [1, 2]);
  expect(await driftgraphJson('sweep', grid)).toMatchObject({ skipped: 1, failed: 0 });
  expect(written('summary.md')).toContain('100.0 ± 0.0');

  appendFileSync(events, 'n1,n2,5\n');
  expect(await driftgraphJson('sweep', grid)).toMatchObject({ skipped: 0, failed: 0 });
});

test('a password is not shown, even where its URL is wrong or misplaced', async () => {
  for (const args of [
    ['worker', '--redis', 'redis://user:secret/word@127.0.0.1'],
    ['sweep', 'grid.json', '--rediss=redis://:secret@127.0.0.1'],
    ['sweep', 'redis://:secret@127.0.0.1'],
  ]) {
    expect(await refusalOf(...args)).not.toContain('secret');
  }
});
