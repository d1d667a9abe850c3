import { parseTime } from '@driftgraph/datasets';
import { expect, test } from 'vitest';
import { load, refusal } from './reading.ts';

const column = (cells: string[], name = 'time', delimiter = '\t') =>
  [['u', 'v', name], ...cells.map((cell) => ['a', 'b', cell])]
    .map((row) => row.join(delimiter))
    .join('\n');
const timesOf = async (text: string, options = {}) => [...(await load(text, options)).graph.times];
const unix = (iso: string) => Date.parse(iso) / 1000;

test.each([
  '2024-03-25T14:30:00Z',
  '2024-03-25 14:30',
  '2024-03-25T16:30:00.000+02:00',
  '2024-03-25 09:00:00-0530',
  '2024-03-25 15:30:00+01',
  '2024-03-25 14:30:00 UTC',
  '2024-03-25 15:30:00 +0100 CET',
  '2024-03-25T15:30+01:00[Europe/Paris]',
  '2024/3/25 2:30 PM',
  '2024.03.25 14:30:00,000',
  '2024年3月25日 14:30',
  '20240325143000',
  '20240325T143000Z',
  '25.03.2024 14:30',
  '25.03.24, 14:30',
  '3/25/2024, 2:30:00\u202fPM',
  '3/25/24 2:30 p.m.',
  '25-Mar-24 14:30',
  '25/Mar/2024:07:30:00 -0700',
  'March 25th, 2024 at 2:30pm',
  'Mon, 25 Mar 2024 10:30:00 EDT',
  'Mon Mar 25 14:30:00 +0000 2024',
  'Mon Mar 25 2024 15:30:00 GMT+0100 (Central European Standard Time)',
  'Mon Mar 25 14:30:00 2024',
  'Mon Mar 25 16:30:00 2024 +0200',
  '1711377000 +0200',
  '20240325T163000+0200',
  '20240325T0930-05',
  '1711377000',
  '1711377000000',
  '1711377000000000',
  '1711377000000000000',
  '1.711377E+12',
  '1,711,377,000',
])('%s is half past two on 25 March 2024, UTC', async (text) => {
  expect(await timesOf(column([text]))).toEqual([unix('2024-03-25T14:30Z')]);
});

test.each([
  [
    ['12:00 AM', '12:30 PM'],
    [0, 45_000],
  ],
  [
    ['1999', '2024'],
    [1999, 2024],
  ],
  [
    ['-5', '1e3'],
    [-5, 1000],
  ],
  [
    ['20240229', '20240301'],
    [unix('2024-02-29'), unix('2024-03-01')],
  ],
  [
    ['20240101', '20249999'],
    [20_240_101, 20_249_999],
  ],
  [
    ['2024-03', 'Apr 2024'],
    [unix('2024-03-01'), unix('2024-04-01')],
  ],
  [['1969-12-31 23:59:59.5'], [-0.5]],
  [
    ['01/02/2024', '02/13/2024'],
    [unix('2024-01-02'), unix('2024-02-13')],
  ],
  [['03/03/2024'], [unix('2024-03-03')]],
  [
    ['14/03/24', '25/03/24'],
    [unix('2024-03-14'), unix('2024-03-25')],
  ],
  [
    ['1.234', '2.5'],
    [1.234, 2.5],
  ],
  [
    ['1,234', '2,5'],
    [1.234, 2.5],
  ],
  [
    ['2,5', '1.234'],
    [2.5, 1234],
  ],
  [
    ['2.5', '1,234'],
    [2.5, 1234],
  ],
  [
    ["1'234", '1\u00a0235,5'],
    [1234, 1235.5],
  ],
])('the column %j is %j', async (cells, times) => {
  expect(await timesOf(column(cells))).toEqual(times);
});

test.each([
  [['13/02/2024', '02/13/2024'], /line 3: .* day first, as "13\/02\/2024" on line 2 has/],
  [['24/03/01', '24/03/25'], /--date-order dmy or --date-order ymd/],
  [['2023-02-28', '2023-02-29'], /line 3/],
  [['2024-03-01', '2024-03-01 25:00'], /line 3/],
  [['2024-03-01', '2024-03-01 12:00 IST'], /line 3/],
  [['2024-03-01', '2024-03-02', '12:00'], /line 4: .* has no date/],
  [['2024-03-01', '2024-03-02', '45352'], /line 4: .* is not a date/],
  [['20240101', '20240102', '20240103', '20240104', '20240230'], /line 6/],
  [['1', '0x10'], /line 3/],
  [['1', 'Infinity'], /line 3/],
  [['1', '1e999'], /line 3/],
  [['1.5', '2,5'], /line 3: .* decimal point, as "1.5" on line 2 has/],
  [['999', '1,234'], /line 3: .*--decimal/],
  [['1700000000', '1700000000000'], /mixes Unix seconds .* and milliseconds/],
])('the column %j is refused', async (cells, message) => {
  expect(await refusal(load(column(cells)))).toMatch(message);
});

test('1.234 is ambiguous only between semicolons', async () => {
  expect(await timesOf(column(['1.234']))).toEqual([1.234]);
  expect(await refusal(load(column(['1.234'], 'time', ';')))).toMatch('--decimal');
});

test('options settle what the data does not', async () => {
  expect(await timesOf(column(['02/01/1970']), { dateOrder: 'dmy' })).toEqual([86_400]);
  expect(await timesOf(column(['01/02/1970']), { dateOrder: 'mdy' })).toEqual([86_400]);
  expect(await timesOf(column(['1,234']), { decimal: 'point' })).toEqual([1234]);
  expect(await timesOf(column(['20240301']), { timeFormat: 'number' })).toEqual([20_240_301]);
  expect(await timesOf(column(['1500']), { timeFormat: 'ms' })).toEqual([1.5]);
  expect(await refusal(load('a b 1', { dateOrder: 'day' }))).toMatch('dmy, mdy, ymd');
});

test('the last of many rows settles day-first for all before it', async () => {
  const times = await timesOf(column([...new Array(20_000).fill('02/01/1970'), '13/01/1970']));
  expect([times[0], times[19_999], times[20_000]]).toEqual([86_400, 86_400, 12 * 86_400]);
});

test("a spreadsheet's day numbers are dates only in a column that is called so", async () => {
  expect(await timesOf(column(['45376.6041666667'], 'Date'))).toEqual([unix('2024-03-25T14:30Z')]);
  const { graph, notes } = await load(column(['45376.5']));
  expect([graph.start, notes.at(-1)]).toEqual([
    45_376.5,
    expect.stringMatching('--time-format serial'),
  ]);
});

test('a date with spaces stays whole between columns that spaces separate', async () => {
  expect(await timesOf('a b 1970-01-02 00:01:00\nb c 3 Jan 1970 1:00 PM')).toEqual([
    86_460, 219_600,
  ]);
});

test.each(['ms', 'serial'])('nanoseconds are refused as dates in %s', async (timeFormat) => {
  const reading = load('a b 1700000000000000000', { timeFormat });
  expect(await refusal(reading)).toMatch('too large to be dates');
});

test.each([
  [['2024-03-01T10:00+02:00', 'Mon Mar 25 16:30:00 2024 +0200'], true, 7200],
  [['2024-03-01 10:00:00-0530'], true, -19_800],
  [['2024-03-01T10:00:00Z'], true, 0],
  [['2024-03-01T10:00+01:00', '2024-04-01T10:00+02:00'], true, undefined],
  [['2024-03-01T10:00+01:00', '2024-04-01'], true, undefined],
  [['1711377000'], true, undefined],
  [['1999'], false, undefined],
  [['12:30'], false, undefined],
  [['5000 days 04:05:06'], false, undefined],
])('the layout of %j says dates: %s, with the offset %s', async (cells, dates, utcOffset) => {
  const { layout } = await load(column(cells));
  expect([layout.dates, layout.utcOffset]).toEqual([dates, utcOffset]);
});

test.each([
  ['2 Jan 1970', 86_400],
  ['1970-01-02T00:00+01:00', 82_800],
  ['19700102', 86_400],
  ['-1.5', -1.5],
  ['1259643600', 1_259_643_600],
  ['01/02/2024', NaN],
  ['2024-02-31', NaN],
  ['', NaN],
])('parseTime(%j) is %d', (text, time) => {
  expect(parseTime(text)).toBe(time);
});
