import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { loadEvents, readEvents } from '@driftgraph/datasets';
import { expect, test } from 'vitest';
import { bytes, eventsOf, folderOf, load, read, refusal } from './reading.ts';

test.each([
  ['a title and empty rows', 'Calls from Ann to Bo,,\n,,\nfrom,to,time\na,b,1\n,,\nb,c,2\n'],
  ['export details', 'Exported:,2024-09-14\nRows:,2\n\nfrom,to,time\na,b,1\nb,c,2'],
  ['a title over spaced columns', 'Calls from Ann to Bo\nfrom to time\na b 1\nb c 2'],
  ['a title over no header', 'The log of our calls\na b 1\nb c 2'],
  ['a title with commas over tabs', 'Calls, March, all\nfrom\tto\ttime\na\tb\t1\nb\tc\t2'],
  ['a title with a date over no header', 'Call log, March 2024\na,b,1\nb,c,2'],
  ['group names over the header', 'Nodes,,When\nfrom,to,time\na,b,1\nb,c,2'],

  ["Excel's sep= line", 'sep=:\nfrom:to:time\na:b:1\nb:c:2'],
  ['a sep= line and no header', 'sep=;\na;b;1\nb;c;2'],
  ['trailing separators', 'from,to,time\na,b,1,\nb,c,2,,\n'],
  ['trailing separators and no header', 'a,b,1,\nb,c,2,\n'],
  ['a repeated header', 'from,to,time\na,b,1\n\ufefffrom,to,time\nb,c,2'],
  ['mixed line ends', 'from,to,time\ra,b,1\r\nb,c,2\n'],
  ['padding outside quotes', 'from , to , time\n "a" , "b", 1\nb ,\tc , "2" '],
  [
    'a Markdown table',
    '```\n| from | to | time |\n|---|:--|--:|\n| a | b | 1 |\n| b | c | 2 |\n```',
  ],
  ['aligned columns', '  a   b   1\n  b   c   2  # the last\n'],
  ['tabs mixed with spaces', 'a\tb\t1\nb c\t2\n'],
  ['comments with quotes and commas', '# say "hi, there\na,b,1\n#no,not,this\n% b,a,5\nb,c,2'],
  ['a header in a comment', '# A log\n# time src dst\n1 a b\n2 b c'],
  ['a marked header', '#time,src,dst\n1,a,b\n2,b,c'],
  ['an index column', ',from,to,time\n0,a,b,1\n1,b,c,2'],
  ['an index column called #', '#,from,to,time\n1,a,b,1\n2,b,c,2'],
  ["R's row names", '"from" "to" "time"\n"1" "a" "b" 1\n"2" "b" "c" 2'],
  ["pandas' numbered header", '0,1,2\na,b,1\nb,c,2'],
  ['a header in another language', 'kuka,kenelle,milloin\na,b,1\nb,c,2'],
  ['a remark that is left out', 'from,to,time,note\na,b,1,fine\nb,c,2'],
  ['line breaks in a remark', 'from,to,time,note\na,b,1,"x\n\n# y, z, z, z"\nb,c,2,'],
  ['an unnamed column of text', 'from,to,time\na,b,1,x\nb,c,2,y'],
  ['Matrix Market sizes', '%%MatrixMarket matrix coordinate\n3 3 2\na b 1\nb c 2'],
  ['JSON objects', '{"to":"b","from":"a","t":1}\n\n{"from":"b","to":"c","t":"2","x":[{}]}'],
  ['JSON lists', '["a","b",1]\n["b","c",2]'],
  [
    'nested JSON',
    '{"from":{"id":"a"},"to":{"id":"b"},"t":1}\n{"from":{"id":"b"},"to":{"id":"c"},"t":2}',
  ],
])('a file with %s reads as the clean one', async (_, text) => {
  expect(await read(text)).toBe('a b 1; b c 2');
});

test.each([
  ['Lee, Ann, Jr;Bo;1,5\nBo;Cy;2', 'Lee, Ann, Jr Bo 1.5; Bo Cy 2'],
  ['a|x,b|y,1\nb|y,c|z,2', 'a|x b|y 1; b|y c|z 2'],
  ['Ann Lee\tBo Ma\t1\nBo Ma\tCy\t2', 'Ann Lee Bo Ma 1; Bo Ma Cy 2'],
  ['"Al" Y\tNick "N" X\t1', '"Al" Y Nick "N" X 1'],
  ['"a ",a,1', 'a  a 1'],
  ['e\u0301,\u00e9,1', 'é é 1'],
  ['#ai,#ml,1\n#ml,#ai,2', '#ai #ml 1; #ml #ai 2'],
  ['from to t\n#ai ann 1\n#ml bo 2', '#ai ann 1; #ml bo 2'],
  ['ann,bo,1\n#general,ann,2\n%20,#general,3', 'ann bo 1; #general ann 2; %20 #general 3'],
  ["=a,'=a,1", "=a '=a 1"],
  [
    '{"u":1234567890123456789,"v":1234567890123456788,"t":1}',
    '1234567890123456789 1234567890123456788 1',
  ],
])('the ids in %j are kept as they are', async (text, events) => {
  expect(await read(text)).toBe(events);
});

test.each([
  ['from,to,time\na,b,1\nb,,2', /line 3: column "to" has no value/],
  ['a,b,n/a\nb,c,2\nc,a,3', /line 1: "n\/a" in column 3 is not a number or a date/],
  ['from,to,time\n,,s\na,b,1', /line 2: column "from" has no value/],
  ['x,z,\nb,c,2\nc,a,3', /line 1: column 3 has no value/],
  ['a b 1\nb 2\nc a 3', /line 2: "b 2" has 2 values/],
  ['from,to,time,n\na,b,1,7\nb,2,7\nc,a,3,7', /line 3: .* has 3 values, but the header has 4/],
  ['from,to,time\na,b,1,5\nb,c,2,5', /line 2: .* has 4 values/],
  ['from,to,time\na,b,1\nLee, Ann,b,2', /line 3: .* has 4 values/],
  ['from,to,time\na,b,1\nTotal,,3', /line 3/],
  ['from,to,time\na,b,1\nto,from,time\nb,c,2', /line 3/],
  ['from,to,time\na,b,1\n"b,c,2\nc,d,3', /line 3: a quote/],
  ['from,to,time\na,b,1\n"b,c,2\nc,d,3\nd",e,4', /line 3: a quote/],
  ['from,to,time,note\na,b,1,\na,b,1,"x\nb,c,2,\nc,d,3,5"', /line 3: a quote/],
  ['from,to,time,note\na,b,1,"x\ny"\nb,c,?,', /line 4/],
  ['#ai,#ml,1\n#ml,#ai,oops', /line 2/],
  ['1 2 1\n#2 3 2\n3 1 3', /line 2: .* could be a comment or data.*--comments/],
  ['a,b,1\n#b,c,2\nc,b,3', /line 2: .* could be a comment/],
  ['a,b,1\nb\0,c,2', /line 2: there is a NUL/],
  ['{"u":1,"v":2,"t":1}\n{"u":1,', /line 2: this is not a valid object/],
  ['[{"u":1,"v":2,"t":1}', /not valid JSON/],
  ['PK\x03\x04abcd', /Excel/],
  ['1 2\n2 3 4\n3 4 5', /line 1: .* has 2 values/],
  ['time,u,v\n1,a,b\n#REF!,b,c', /line 3/],
  ['a/b/1\nb/c/2', /one column.*--delimiter/],
  ['', /no events/],
  ['# only\n# comments', /no events/],
])('%j is refused with its cause', async (text, message) => {
  expect(await refusal(load(text))).toMatch(message);
});

test('the comments option settles a doubtful line either way', async () => {
  expect(await read('1 2 1\n#2 3 2', { comments: '#' })).toBe('1 2 1');
  expect(await read('1 2 1\n#2 3 2', { comments: 'none' })).toBe('1 2 1; #2 3 2');
});

test('skipped rows are counted, and leave no node, time or weight behind', async () => {
  const text = 'u,v,t,w\na,b,1,5\nx,y,2,?\n"z,b,3,1\nq,r,?,9\nb,c,4,6';
  const { graph, notes, skippedRows } = await load(text, { skipBadRows: true });
  expect(eventsOf(graph)).toEqual([
    ['a', 'b', 1, 5],
    ['b', 'c', 4, 6],
  ]);
  expect([graph.ids, skippedRows]).toEqual([['a', 'b', 'c'], 3]);
  expect(notes.at(-1)).toMatch(/skipped 3 bad rows, from line 3/);
});

test('a bad row far into a file has its own line number', async () => {
  const rows = Array.from({ length: 30_000 }, (_, row) => `a${row},b,${row},x`);
  rows[12_000] = 'a,b,1,"two\r\nlines"';
  rows[20_000] = '# a comment';
  rows[29_000] = 'a,b,soon,x';
  expect(await refusal(load(`u,v,t,note\r\n${rows.join('\r\n')}`))).toMatch('line 29003: "soon"');
});

test('a byte-order mark or the encoding option decides the encoding', async () => {
  const text = 'René,Renè,1\n';
  const latin = Buffer.from(text, 'latin1');
  const wide = Buffer.from(`\ufeff${text}`, 'utf16le');
  const encoding = 'windows-1252';
  for (const source of [latin, wide, Buffer.from(wide).swap16(), bytes(`\ufeff${text}`)]) {
    expect((await readEvents(source, { encoding })).ids).toEqual(['Renè', 'René']);
  }
  const quoted = Buffer.from('\x93a\x94,\x80,1', 'latin1');
  expect((await readEvents(quoted, { encoding })).ids).toEqual(['€', '“a”']);
  expect(await refusal(readEvents(latin))).toMatch('--encoding');
  expect(await refusal(readEvents(latin, { encoding: 'klingon' }))).toMatch(
    '"klingon" is not known',
  );
});

test('a gzip file that is cut short is refused, even when bad rows are skipped', async () => {
  const whole = gzipSync('a b 1\n'.repeat(50_000));
  const reading = readEvents(whole.subarray(0, whole.length - 12), { skipBadRows: true });
  expect(await refusal(reading)).toMatch('cut short');
});

test('an endless line is refused at the limit, and its stream is closed', async () => {
  const stream = new Readable({ read: () => stream.push('x'.repeat(65_536)) });
  expect(await refusal(readEvents(stream))).toMatch('limit of 4194304 characters');
  await new Promise((resolve) => stream.once('close', resolve).closed && resolve(0));
  expect(stream.destroyed).toBe(true);
});

test('a missing file and a folder are named', async () => {
  expect(await refusal(readEvents('no/such.csv'))).toBe('There is no file no/such.csv.');
  expect(await refusal(readEvents(folderOf()))).toMatch('is a folder');
});

test('records come from arrays and from iterables of either kind', async () => {
  const records = [
    { source: 1, target: 2n, time: new Date(1500), weight: 2, features: new Float32Array([1, 2]) },
    { source: 2, target: 'c', time: new Date(3000), features: [3, 4] },
  ];
  for (const source of [records, new Set(records), Readable.from(records)]) {
    const graph = await readEvents(source);
    expect(eventsOf(graph)).toEqual([
      ['1', '2', 1.5, 2],
      ['2', 'c', 3, 1],
    ]);
    expect([...graph.eventFeatures.data]).toEqual([1, 2, 3, 4]);
  }
  expect(eventsOf(await readEvents([['a', 'b', 1]]))).toEqual([['a', 'b', 1]]);
  expect(await refusal(readEvents([records[0], { source: 1, time: new Date(0) }]))).toMatch(
    'record 2: column "target" has no value',
  );
  expect(await refusal(readEvents([]))).toMatch('no events');
});

test('a reading stops when it is aborted', async () => {
  const signal = AbortSignal.abort(new Error('enough'));
  await expect(loadEvents(bytes('a b 1'), { signal })).rejects.toThrow('enough');
});
