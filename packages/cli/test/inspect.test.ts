import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { driftgraph, driftgraphJson, outcomeOf, refusalOf, startDriftgraph } from './driftgraph.ts';

const INPUTS = join(import.meta.dirname, '../../datasets/test/fixtures/inputs');
const CASES = JSON.parse(readFileSync(join(INPUTS, 'cases.json'), 'utf8'));

test.each(CASES)('$file: $why', async ({ file, flags = [], expect: counts, error, orError }) => {
  const { code, stdout, stderr } = await driftgraph(
    'inspect',
    join(INPUTS, file),
    ...flags,
    '--json',
  );
  if (code === 0) expect(JSON.parse(stdout)).toMatchObject(counts);
  else
    expect([code, stderr]).toEqual([
      2,
      expect.stringMatching(RegExp(error ?? orError ?? '^$', 'i')),
    ]);
});

test.each(CASES.slice(0, 20).filter(({ error, orError }) => !error && !orError))(
  '$file also clusters',
  async ({ file, expect: { nodes } }) => {
    const flags = ['--clusters', 2, '--threads', 1];
    expect(await driftgraphJson('cluster', join(INPUTS, file), ...flags)).toMatchObject({ nodes });
  },
);

test('inspect reads gzipped standard input, and says what it chose', async () => {
  const child = startDriftgraph('inspect', '-');
  child.stdin.end(gzipSync('2024-03-01 ann bo\n2024-03-02 bo cy\n'));
  const { stdout, stderr } = await outcomeOf(child);
  expect(stdout).toMatch('from 2024-03-01T00:00:00Z to 2024-03-02T00:00:00Z');
  expect(stderr).toMatch('source is column 2, target column 3, time column 1');
});

test('a refusal does not wait for standard input to end', async () => {
  const child = startDriftgraph('inspect', '-');
  child.stdin.write(`${'a b 1\n'.repeat(3000)}a b soon\n`);
  expect(await outcomeOf(child)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching('line 3001'),
  });
});

test('the reading flags reach the reader', async () => {
  const flags = ['--columns', '2,1,time', '--skip-bad-rows', '--directed', '--two-sided'];
  expect(await driftgraphJson('inspect', join(INPUTS, 'bad-row.csv'), ...flags)).toMatchObject({
    nodes: 4,
    events: 2,
    skippedRows: 1,
    directed: true,
    columns: { source: 'target', target: 'source', time: 'time' },
  });
});

test('datasets lists the sets with their credit, and refuses an unknown name', async () => {
  expect((await driftgraph('datasets', 'list')).stdout).toMatch(/school .* 327 .* Mastrandrea/);
  expect(await refusalOf('datasets', 'get', 'schol')).toMatch('The sets are');
});
