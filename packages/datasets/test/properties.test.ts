import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import {
  formatTable,
  readEvents,
  readFacts,
  readLabels,
  readNodeFeatures,
} from '@driftgraph/datasets';
import { graphFromEvents } from '@driftgraph/temporal-graph';
import fc from 'fast-check';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { expect, test } from 'vitest';
import { bytes, eventsOf, folderOf } from './reading.ts';

const awkward = fc.constantFrom(...'ab1 ,;|"\'#%=+-@\t\n\\`é漢😀');
const anyId = fc.string({ unit: awkward, minLength: 1, maxLength: 5 });
const events = fc.array(
  fc.record(
    {
      source: anyId,
      target: anyId,
      time: fc.integer({ min: 4e8, max: 2e9 }),
      weight: fc.nat(4000).map((quarters) => quarters / 4),
    },
    { noNullPrototype: true },
  ),
  { minLength: 1, maxLength: 25 },
);
// Random ids such as "a,b" can look like lists of others.
const WHOLE = { lists: 'none' };
const KEYS = ['source', 'target', 'time', 'weight'];

const iso = (time: number) => new Date(1000 * time).toISOString();
const TIME_SPELLINGS = [
  String,
  (time: number) => `${time}000`,
  iso,
  (time: number) => new Date(1000 * time).toUTCString(),
  (time: number) => `${iso(time + 7200).slice(0, 19)}+02:00`,
];

const spelling = fc.record({
  delimiter: fc.constantFrom(',', ';', '\t', '|', ' ', ', '),
  lineEnd: fc.constantFrom('\n', '\r\n', '\r'),
  keys: fc.shuffledSubarray(KEYS, { minLength: 4 }),
  spellTime: fc.constantFrom(...TIME_SPELLINGS),
  above: fc.constantFrom('', '# a "comment\n', 'A title\n\n'),
  encoding: fc.constantFrom('utf8', 'utf16le'),
  quoteAll: fc.boolean(),
  decimalComma: fc.boolean(),
  gzip: fc.boolean(),
});

function spell(records, how): Buffer {
  const cell = (text: string) =>
    how.quoteAll || /[\s,;|"]|^[#%`]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  const rows = records.map(({ source, target, time, weight }) => ({
    source,
    target,
    time: how.spellTime(time),
    weight: String(weight).replace('.', how.decimalComma ? ',' : '.'),
  }));
  const lines = [how.keys, ...rows.map((row) => how.keys.map((key) => row[key]))];
  const text = how.above + lines.map((line) => line.map(cell).join(how.delimiter)).join('\n');
  const encoded = Buffer.from(`\ufeff${text.replaceAll('\n', how.lineEnd)}`, how.encoding);
  return how.gzip ? gzipSync(encoded) : encoded;
}

const toParquet = (records, keys = KEYS) =>
  Buffer.from(
    parquetWriteBuffer({
      columnData: keys.map((name) => ({ name, data: records.map((record) => record[name]) })),
      rowGroupSize: 10,
    }),
  );

// A bare formula shows that no apostrophe in the file is an escape.
const FORMULA_EVENT = { source: '=1', target: 'a', time: 5e8, weight: 1 };

test('any graph in any delimited spelling reads back equal, however the bytes arrive', async () => {
  await fc.assert(
    fc.asyncProperty(
      events,
      spelling,
      fc.integer({ min: 1, max: 300 }),
      async (some, how, size) => {
        const records = [...some, FORMULA_EVENT];
        const file = spell(records, how);
        const chunks = Array.from({ length: Math.ceil(file.length / size) }, (_, chunk) =>
          file.subarray(chunk * size, (chunk + 1) * size),
        );
        const graph = await readEvents(Readable.from(chunks), WHOLE);
        expect(eventsOf(graph)).toEqual(eventsOf(graphFromEvents(records)));
      },
    ),
    { seed: 1, numRuns: 200 },
  );
});

test('rows read the same after thousands of others as at the start of a file', async () => {
  const filler = new Array(2100).fill({ ...FORMULA_EVENT, source: 'x'.repeat(20) });
  const oneLine = events.map((some) =>
    some.filter((event) => !`${event.source}${event.target}`.includes('\n')),
  );
  await fc.assert(
    fc.asyncProperty(oneLine, spelling, async (some, how) => {
      const plain = { ...how, spellTime: String, encoding: 'utf8', gzip: false, above: '' };
      const head = spell([...filler, FORMULA_EVENT], plain);
      const whole = spell([...filler, FORMULA_EVENT, ...some], plain);
      // One row to a chunk, so that each is parsed as a whole block is.
      const tail = String(whole.subarray(head.length))
        .split(/(?<=[\r\n])/)
        .map(bytes);
      const graph = await readEvents([head, ...tail], WHOLE);
      const expected = graphFromEvents([...filler, FORMULA_EVENT, ...some]);
      expect(JSON.stringify(eventsOf(graph))).toBe(JSON.stringify(eventsOf(expected)));
    }),
    { seed: 2, numRuns: 40 },
  );
});

test('any graph reads back equal from JSON Lines, Parquet and records', async () => {
  await fc.assert(
    fc.asyncProperty(events, async (records) => {
      const lines = bytes(records.map((record) => JSON.stringify(record)).join('\n'));
      for (const source of [lines, toParquet(records), records]) {
        expect(eventsOf(await readEvents(source, WHOLE))).toEqual(
          eventsOf(graphFromEvents(records)),
        );
      }
    }),
    { seed: 3, numRuns: 40 },
  );
});

test('decimals are read to the same double that Number gives', async () => {
  const decimal = fc.stringMatching(/^\d{1,8}\.\d{1,9}$/);
  await fc.assert(
    fc.asyncProperty(fc.array(decimal, { minLength: 50, maxLength: 50 }), async (texts) => {
      const { times } = await readEvents(
        texts.map((time) => ({ source: 'a', target: 'b', time })),
        { timeFormat: 'number' },
      );
      expect(times).toEqual(Float64Array.from(texts, Number).sort());
    }),
    { seed: 6, numRuns: 20 },
  );
});

test('a Parquet file keeps its 64-bit ids and its timestamps', async () => {
  const record = {
    source: 2n ** 62n + 1n,
    target: 2n ** 62n,
    time: new Date('2024-03-01T00:00:00.5Z'),
  };
  const folder = folderOf({ 'log.parquet': toParquet([record], KEYS.slice(0, 3)) });
  expect(eventsOf(await readEvents(`${folder}/log.parquet`))).toEqual([
    ['4611686018427387905', '4611686018427387904', 1_709_251_200.5],
  ]);
});

test("PyArrow's decimal and binary ids stay apart, and its nanoseconds are read", async () => {
  const graph = await readEvents(new URL('./fixtures/pyarrow.parquet', import.meta.url));
  expect(eventsOf(graph)).toEqual([
    ['0xff01', '4611686018427387905', 1_709_251_200.123456, 1.5],
    ['0xfe01', '4611686018427387904', 1_709_337_600, 2],
  ]);
  expect([...graph.eventFeatures.data]).toEqual([1, 2, 3, 4]);
});

test('a table that we write has no formula, and gives the same ids back', async () => {
  await fc.assert(
    fc.asyncProperty(fc.uniqueArray(anyId, { minLength: 1, maxLength: 20 }), async (ids) => {
      const table = formatTable(
        ['node', 'cluster', 'confidence'],
        ids.map((id, row) => [id, row % 3, 0.5]),
      );
      expect([...(await readLabels(bytes(table))).keys()]).toEqual(ids);
      const log = formatTable(
        ['source', 'target', 'time'],
        ids.map((id, row) => [id, ids[0], row]),
      );
      expect((await readEvents(bytes(log), WHOLE)).ids.toSorted()).toEqual(ids.toSorted());
      for (const id of ids) expect(formatTable([id], [])).not.toMatch(/^"?\s*(?:[=+@]|-(?!\d+\n))/);
    }),
    { seed: 4, numRuns: 200 },
  );
  expect(formatTable(['node'], [['ann lee'], ['007'], ['-1'], ['=1+1'], ['a,b']])).toBe(
    'node\nann lee\n007\n-1\n\'=1+1\n"a,b"\n',
  );
});

test('damaged bytes give a result or an InputError from every reader', async () => {
  const readers = [
    readEvents,
    readLabels,
    readFacts,
    (file) => readNodeFeatures(file, { ids: ['a'] }),
  ];
  const file = fc.oneof(
    {
      weight: 3,
      arbitrary: fc.tuple(events, spelling).map(([records, how]) => spell(records, how)),
    },
    events.map((records) => bytes(records.map((record) => JSON.stringify(record)).join('\n'))),
    events.map((records) => toParquet(records)),
  );
  const damage = fc.array(fc.tuple(fc.nat(), fc.oneof(fc.nat(127), fc.nat(255))), { maxLength: 4 });
  await fc.assert(
    fc.asyncProperty(
      file,
      damage,
      fc.nat(3000),
      fc.boolean(),
      async (whole, changes, length, skipBadRows) => {
        const damaged = Buffer.from(whole.subarray(0, length));
        for (const [place, byte] of changes) damaged[place % damaged.length] = byte;
        for (const read of readers) {
          await read(damaged, { skipBadRows }).catch((error) =>
            expect(error.name, error.stack).toBe('InputError'),
          );
        }
      },
    ),
    { seed: 5, numRuns: 200 },
  );
});
