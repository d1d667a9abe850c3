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
  expect(stdout).toMatch(
    /visit( +(9\d|100)\.\d%){2} +10 +2024-03-19T09:00:00Z: Chile \| visit \| Peru/,
  );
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

test('a file of queries is answered row by row, and a bad name spoils only its own row', async () => {
  writeFileSync(inFolder('queries.csv'), 'Subject,relation,object\nChile,,\n,host,\nChili,,\n');
  const asked = ['forecast', 'predict', run, '--queries', inFolder('queries.csv'), '--json'];
  const { code, stdout } = await outcomeOf(startDriftgraph(...asked, '--top', 1));
  expect(code).toBe(1);
  expect(JSON.parse(stdout).queries).toMatchObject([
    { subject: 'Chile', predictions: [{ name: 'visit | Peru' }] },
    { relation: 'host', predictions: [{ name: 'Peru | =Chad' }] },
    { predictions: [], error: expect.stringContaining('"Chile"') },
  ]);
});

test('an update keeps the new facts, once, and the files of the training', async () => {
  const newer = writeFacts('update.csv', ['Fiji,host,Peru,2024-03-20']);
  const out = inFolder('updated');
  expect(await driftgraphJson('update', run, newer, '--out', out)).toMatchObject({
    facts: 21,
    newEvents: 1,
    newNodes: 1,
  });
  expect(await driftgraphJson('update', out, newer)).toMatchObject({
    facts: 21,
    newEvents: 0,
    moved: 0,
  });
  expect(readdirSync(out)).toEqual(readdirSync(run));
  const { after, predictions } = await driftgraphJson(
    'forecast',
    'predict',
    out,
    '--subject',
    'Fiji',
  );
  expect([after, predictions[0].name]).toEqual(['2024-03-20', 'host | Peru']);
});

test('a log of events is trained on, asked and scored, and its rows keep their order', async () => {
  const log = inFolder('log');
  const calls = Array.from({ length: 600 }, (_, at) => `p${at % 12},q${at % 12},${at},call ${at}`);
  writeFileSync(inFolder('calls.csv'), ['from,to,time,note', ...calls].join('\n'));
  expect(
    await driftgraphJson('forecast', 'train', inFolder('calls.csv'), '--every', 24, '--out', log),
  ).toMatchObject({
    events: 600,
    test: { mrr: 1 },
  });
  const { stdout } = await driftgraph('forecast', 'predict', log, '--subject', 'p3', '--ahead', 2);
  expect(stdout).toMatch(/^From 599 to 647: p3 \| \?\n\nobject +if one happens +at all.*\nq3 /);

  writeFileSync(inFolder('new.csv'), 'from,to,time,note\np1,q7,601,=odd\np0,q0,600,usual');
  const score = ['forecast', 'score', log, inFolder('new.csv'), '--out'];
  expect((await driftgraphJson(...score, inFolder('scored'))).mostSurprising[0].row).toBe(1);
  expect(linesOf('scored', 'surprise.csv')).toEqual([
    'from,to,time,note,surprise',
    expect.stringMatching(/^p1,q7,601,'=odd,\d+\.?\d*$/),
    expect.stringMatching(/^p0,q0,600,usual,\d\.?\d*$/),
  ]);
  expect(await refusalOf(...score, log, '--force')).toContain('holds a model');
  expect(await refusalOf('forecast', 'predict', log, '--relation', 'call')).toContain(
    'no relations',
  );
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
