import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { loadEvents, readEvents, readNodeFeatures } from '@driftgraph/datasets';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { expect, test } from 'vitest';
import { eventsOf, folderOf, load, read, refusal } from './reading.ts';

const fixture = (name: string) => new URL(`./fixtures/${name}.parquet`, import.meta.url);

test.each([
  'a::b::1\nb::c::2',
  'a||b||1\nb||c||2',
  '[\n {"u":"a","v":"b","t":1},\n {"u":"b","v":"c","t":2}\n]',
  '```json\n[["a","b",1],["b","c",2]]\n```',
  '{"nodes":[{"id":"a"}],"links":[{"u":"a","v":"b","t":1},{"u":"b","v":"c","t":2}]}',
  '#path\tconn\n#fields\tts\tsrc\tdst\n#types\ttime\taddr\taddr\n1\ta\tb\n2\tb\tc\n#close\tnow',
])('%j reads as the clean file', async (text) => {
  expect(await read(text)).toBe('a b 1; b c 2');
});

test('a separator of several characters can be given, and IPv6 addresses are not split', async () => {
  expect(await read('a=>b=>1', { delimiter: '=>' })).toBe('a b 1');
  expect(await read('fe80::1,fe80::2,5')).toBe('fe80::1 fe80::2 5');
});

test.each([
  ['<?xml version="1.0"?>\n<graphml>', {}, /XML/],
  ['ARROW1\0\0\xff\xff\xff\xff', {}, /Arrow/],
  ['\x80\x04\x95\0\0\0\0\0', {}, /binary/],
  ['*Vertices 2\n1 "a"', {}, /Pajek/],
  ['a b 7', { timeFormat: 'date' }, /their unit/],
  ['a,b,7', { delimiter: ';' }, /No line has the separator ";"/],
])('%j is refused with no flag that cannot help', async (text, options, message) => {
  const refused = await refusal(loadEvents(Buffer.from(text, 'latin1'), options));
  expect(refused).toMatch(message);
  expect(refused).not.toMatch('--');
});

test("Parquet's timestamps are dates in any year, and its durations are not", async () => {
  const { graph, layout } = await loadEvents(fixture('types'));
  expect([[...graph.times], layout.dates]).toEqual([[157_766_400, 157_852_801.0005], true]);
  const durations = await loadEvents(fixture('durations'));
  expect([durations.graph.start, durations.layout.dates]).toEqual([5 * 86_400, false]);
  expect((await load('u,v,t\na,b,5 days 00:00:00')).graph.start).toBe(5 * 86_400);
});

test("pandas' index is not a node feature", async () => {
  const { names, data } = await readNodeFeatures(fixture('indexed-features'), { ids: ['a', 'c'] });
  expect([names, [...data]]).toEqual([['f'], [1, 3]]);
});

test("a folder's Parquet parts are one table, with the values in their folders' names", async () => {
  const folder = folderOf({ _SUCCESS: '' });
  for (const [part, to] of [
    ['date=1970-01-02', 'b'],
    ['date=1970-01-03', 'c'],
    ['_temporary', 'x'],
  ]) {
    const columnData = Object.entries({ from: ['a'], to: [to] }).map(([name, data]) => ({
      name,
      data,
    }));
    mkdirSync(join(folder, part));
    writeFileSync(
      join(folder, part, 'part.parquet'),
      Buffer.from(parquetWriteBuffer({ columnData })),
    );
  }
  expect(eventsOf(await readEvents(folder))).toEqual([
    ['a', 'b', 86_400],
    ['a', 'c', 172_800],
  ]);
});

test('a small gzip file with too many lines is refused before its rows are read', async () => {
  const million = gzipSync('x\n'.repeat(1_000_000));
  const folder = folderOf({ 'log.gz': Buffer.concat(new Array(201).fill(million)) });
  expect(await refusal(readEvents(join(folder, 'log.gz')))).toMatch(/has over [\d,]+ rows/);
});
