import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../../../test/temporary-folder.ts';
import { driftgraph, driftgraphJson, refusalOf } from './driftgraph.ts';
import { readRows, sampleFolder } from './samples.ts';

const MARCH_4 = Date.parse('2024-03-04') / 1000;

/** Two teams in which everyone meets on 4, 5 and 7 March. On the last day one member changes sides. */
function writeTeams(folder: string) {
  const lines = [4, 5, 7].flatMap((day) => {
    const teams = [[...'abcdefgh'], [...'stuvwxy']];
    teams[day < 7 ? 0 : 1].push('=mover');
    return teams.flatMap((team) =>
      team.flatMap((a, i) => team.slice(0, i).map((b) => `${a},${b},2024-03-0${day} 09:30`)),
    );
  });
  const path = join(folder, 'teams.csv');
  writeFileSync(path, `from,to,date\n${lines.join('\n')}`);
  return path;
}

test('track writes each node’s community by day, and who moved', async () => {
  const folder = temporaryFolder();
  const out = join(folder, 'run');
  const json = await driftgraphJson('track', writeTeams(folder), '--every', '1d', '--out', out);
  expect(json).toMatchObject({ windows: 4, clusters: 2, changes: 1, moves: 1, dates: true });
  const [header, ...rows] = readRows(join(out, 'timeline.csv'));
  expect(header.join()).toBe('window,start,end,node,cluster,start_date,end_date,confidence');
  expect(rows).toHaveLength(4 * 16);
  expect(rows[0].slice(0, -1).join()).toBe(
    `0,${MARCH_4},${MARCH_4 + 86_400},a,0,2024-03-04T00:00:00Z,2024-03-05T00:00:00Z`,
  );
  expect(Number(rows[0].at(-1))).toBeGreaterThan(0.99);
  expect(readRows(join(out, 'changes.csv')).map(String)).toEqual([
    'window,start,change,node,from,to,size,start_date,confidence',
    expect.stringMatching(
      `^3,${MARCH_4 + 3 * 86_400},move,'=mover,0,1,1,2024-03-07T00:00:00Z,(0.9\\d*|1)$`,
    ),
  ]);
  expect(readFileSync(join(out, 'report.html'), 'utf8')).toContain('2024-03-07');
});

test('update goes on with a causal run as an unbroken one would, and adds a file only once', async () => {
  const folder = temporaryFolder();
  const [header, ...lines] = readFileSync(writeTeams(folder), 'utf8').split('\n');
  const [whole, parts, first, later] = ['whole', 'parts', 'first.csv', 'later.csv'].map((name) =>
    join(folder, name),
  );
  writeFileSync(first, [header, ...lines.filter((line) => !line.includes('03-07'))].join('\n'));
  writeFileSync(later, [header, ...lines.filter((line) => line.includes('03-07'))].join('\n'));
  const flags = ['--every', '1d', '--causal', '--out'];
  await driftgraphJson('track', writeTeams(folder), ...flags, whole);
  await driftgraphJson('track', first, ...flags, parts);
  expect(await driftgraphJson('update', parts, later)).toMatchObject({
    newEvents: 56,
    moved: 1,
    clusters: 2,
    windows: 4,
  });
  expect((await driftgraphJson('update', parts, later)).newEvents).toBe(0);
  for (const name of ['timeline.csv', 'changes.csv']) {
    expect(readRows(join(parts, name))).toEqual(readRows(join(whole, name)));
  }
});

test('months and days follow the calendar of the time zone', async () => {
  const events = join(temporaryFolder(), 'spring.csv');
  writeFileSync(events, 'from,to,date\na,b,2024-02-29T23:30Z\nb,c,2024-04-01T12:00Z\n');
  const datesOf = async (every) => {
    const { byWindow } = await driftgraphJson(
      'track',
      events,
      '--every',
      every,
      '--time-zone',
      'Europe/Berlin',
    );
    return byWindow.map(({ date }) => date);
  };
  expect(await datesOf('1mo')).toEqual(['2024-03-01T00:00:00+01:00', '2024-04-01T00:00:00+02:00']);
  expect(await datesOf('3mo')).toEqual(['2024-01-01T00:00:00+01:00', '2024-04-01T00:00:00+02:00']);
  expect((await datesOf('1d')).at(-1)).toBe('2024-04-01T00:00:00+02:00');
  expect(await refusalOf('track', events, '--every', '1y', '--time-zone', 'Mars')).toContain(
    'not a time zone',
  );
});

test('--origin moves the windows to another time zone', async () => {
  const flags = ['--every', '1d', '--origin', '2024-01-01T00:00+01:00'];
  const json = await driftgraphJson('track', writeTeams(temporaryFolder()), ...flags);
  expect(json.byWindow[0].start).toBe(MARCH_4 - 3600);
});

test('the timeline scores as the run did, and repeats for any number of threads', async () => {
  const { folder, events, labels } = await sampleFolder();
  const timelines = [];
  for (const threads of [1, 2]) {
    const out = join(folder, `run${threads}`);
    const flags = ['--windows', 3, '--clusters', 3, '--threads', threads, '--labels', labels];
    const { metrics } = await driftgraphJson('track', events, ...flags, '--out', out);
    expect(metrics.nmi).toBeGreaterThan(0.95);
    expect(await driftgraphJson('score', join(out, 'timeline.csv'), labels)).toEqual(metrics);
    timelines.push(readFileSync(join(out, 'timeline.csv'), 'utf8'));
  }
  expect(timelines[1]).toBe(timelines[0]);
});

test.each([
  [[], '--windows'],
  [['--every', '1', '--origin', '2024-02-31'], 'or a date'],
  [['--windows', '2', '--device', 'gpu'], 'wasm, native'],
  [['--every', '1M'], 'not a length of time'],
  [['--every', '7d'], 'not dates'],
  [['--every', '1y'], 'not dates'],
])('track with %j is refused', async (flags, message) => {
  const events = join(temporaryFolder(), 'years.csv');
  writeFileSync(events, 'from,to,year\na,b,1999\nb,c,2004\n');
  expect(await refusalOf('track', events, ...flags)).toContain(message);
});

test('track takes the flags of every command that trains, and says which change nothing', async () => {
  const flags = ['--windows', 2, '--batch-size', 64, '--preset', 'default'];
  const { code, stderr } = await driftgraph('track', writeTeams(temporaryFolder()), ...flags);
  expect(code).toBe(0);
  expect(stderr.match(/--\S+(?= changes nothing)/g)).toEqual(['--batch-size']);
});
