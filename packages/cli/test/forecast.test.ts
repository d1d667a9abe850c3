import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { ForecastSummary } from '@driftgraph/runner';
import { afterAll, beforeAll, expect, test } from 'vitest';
import {
  driftgraph,
  driftgraphJson,
  outcomeOf,
  printed,
  refusalOf,
  startDriftgraph,
} from './driftgraph.ts';

const folder = mkdtempSync(join(tmpdir(), 'forecast-'));
const inFolder = (...parts) => join(folder, ...parts);
const linesOf = (...parts) =>
  readFileSync(inFolder(...parts), 'utf8')
    .trim()
    .split('\n');
afterAll(() => rmSync(folder, { recursive: true }));

function writeFacts(name, rows) {
  writeFileSync(inFolder(name), ['subject,relation,object,date', ...rows].join('\n'));
  return inFolder(name);
}

const rows = Array.from({ length: 10 }, (_, day) => `2024-03-${10 + day}`).flatMap((date) => [
  `Chile,visit,Peru,${date} 09:00`,
  `Peru,host,=Chad,${date} 15:00`,
]);
const facts = writeFacts('facts.csv', rows);
const run = inFolder('run');
const ask = ['forecast', 'predict', run, '--subject'];
let summary: ForecastSummary;
beforeAll(async () => {
  summary = await driftgraphJson(
    'forecast',
    'train',
    facts,
    '--every',
    '1d',
    '--epochs',
    2,
    '--out',
    run,
  );
});

test('training names the protocol of each score, beside counting, and writes each rank', () => {
  expect(summary).toMatchObject({ epochs: 2, snapshots: { train: 8, valid: 1, test: 1 } });
  const perfect = { mrr: 1, hits1: 1, hits3: 1, hits10: 1 };
  const both = { raw: perfect, filtered: perfect };
  expect(summary.test).toEqual({ forward: both, bothWay: both });
  expect(summary.baseline.test).toEqual(summary.test);
  expect(summary.secondsPerEpoch).toBeGreaterThan(0);
  expect(linesOf('run', 'ranks.csv').slice(1)).toEqual([
    'Chile,visit,Peru,2024-03-19T09:00:00Z,1,1,1,1,1,1',
    "Peru,host,'=Chad,2024-03-19T15:00:00Z,1,1,1,1,1,1",
  ]);
});

test('a new process forecasts by name, with the facts behind each answer', async () => {
  const { stdout } = await driftgraph(...ask, 'Chile', '--object', 'Peru', '--top', 1);
  expect(stdout).toMatch(/visit +9\d\.\d% +10 +2024-03-19T09:00:00Z: Chile \| visit \| Peru/);
  expect(stdout).not.toContain('host');
});

test('newer facts may bring new entities', async () => {
  const newer = writeFacts('newer.csv', ['Fiji,host,Peru,2024-03-20', 'Fiji,sue,Peru,2024-03-20']);
  const { stdout, stderr } = await driftgraph(
    ...ask,
    'Fiji',
    '--object',
    'Peru',
    '--facts',
    newer,
    '--json',
  );
  expect(stderr).toContain('Left out 1 of the newer facts');
  expect(JSON.parse(stdout)).toMatchObject({
    after: '2024-03-20',
    predictions: [{ name: 'host' }, {}],
  });
});

test('an export holds the embeddings and memberships, and never replaces a model', async () => {
  await driftgraphJson('forecast', 'export', run, '--out', inFolder('export'));
  expect(linesOf('export', 'entities.csv')).toEqual(['row,name', '0,Peru', "1,'=Chad", '2,Chile']);
  expect(linesOf('export', 'memberships.csv')).toHaveLength(1 + 10 * 3);
  expect(await refusalOf('forecast', 'export', run, '--out', run, '--force')).toContain(
    'holds a model',
  );
});

test('a misspelt name, one timestamp and a bad length get a clear message', async () => {
  expect(await refusalOf(...ask, 'Chili', '--object', 'Peru')).toContain('Did you mean "Chile"?');
  expect(await refusalOf('forecast', 'train', writeFacts('one.csv', [rows[0]]))).toContain(
    '1 snapshot',
  );
  expect(await refusalOf('forecast', 'train', facts, '--every', 'daily')).toContain('7d');
});

test('a run stopped by Ctrl-C goes on only with the same options, and ends with the same bytes', async () => {
  const command = ['forecast', 'train', facts, '--every', '1d', '--epochs', 12, '--out'];
  const [unbroken, out] = [inFolder('unbroken'), inFolder('stopped')];
  await driftgraphJson(...command, unbroken);
  const child = startDriftgraph(...command, out, '--checkpoint-seconds', 0);
  const ended = outcomeOf(child);
  await printed(child, /training/);
  child.kill('SIGINT');
  expect(await ended).toMatchObject({ code: 1, stderr: expect.stringContaining('--resume') });

  expect(await refusalOf(...command, out, '--resume', '--seed', 2)).toContain('seed was 0');
  const { test } = await driftgraphJson(...command, out, '--resume');
  expect(readdirSync(out)).toEqual(readdirSync(unbroken));
  for (const name of ['model.driftgraph', 'ranks.csv']) {
    expect(readFileSync(join(out, name)).equals(readFileSync(join(unbroken, name)))).toBe(true);
  }
  expect((await driftgraphJson(...command, out, '--resume')).test).toEqual(test);
});
