import { Random } from '@driftgraph/core';
import { summariseGraph } from '@driftgraph/datasets';
import { expect, test } from 'vitest';
import { load, read, refusal } from './reading.ts';

test.each([
  ['Time,Target,Source\n1,b,a', 'a b 1'],
  ['src_id,dst_id,Timestamp (s)\na,b,1', 'a b 1'],
  ['to_address,from_address,value,block_time\nb,a,9,1', 'a b 1'],
  ['node2,node1,t\nb,a,1', 'a b 1'],
  ['s,t,time\n5,6,1', '5 6 1'],
  ['t,i,j\n1,a,b', 'a b 1'],
  ['person_a,person_b,day,room\na,b,1,7', 'a b 1'],
  ['sender,subject,recipient,sent\na,Hello,b,1', 'a b 1'],
  ['source_name,source_id,target_name,target_id,t\nAnn,a,Bo,b,1', 'a b 1'],
  ['id,author,reviewer,year\n1,a,b,1999', 'a b 1999'],
  ['from,to,end_time,start_time\na,b,9,1', 'a b 1'],
  ['from,to,time,date\na,b,35,1970-01-02', 'a b 86400'],
  ['from,to,time,date\na,b,00:01,1970-01-02', 'a b 86460'],
  ['from,to,year,month,day\na,b,1970,2,3', 'a b 2851200'],
  ['source,target,start,end\na,b,1,9', 'a b 1'],
  ['from,to,t,birth_date\na,b,1,1980-01-02', 'a b 1'],
  ['to,from,time,note,tag\nb,a,1', 'a b 1'],
  ['date time from to n\n1970-01-02 00:01 a b 7', 'a b 86460'],
  ['from,to,phone,t\na,b,2125550100,1', 'a b 1'],
  ['start_station,end_station,started_at,ended_at\na,b,1970-01-02,1970-01-03', 'a b 86400'],
  ['from,to,weight,t,label\na,b,2.5,1,7', 'a b 1 2.5'],
  ['from,to,weight,t\na,b,-2,1\na,b,3,2', 'a b 1 0; a b 2 3'],
  ['from,to,weight,t\na,b,-2,1\na,b,0,2', 'a b 1; a b 2'],
])('the header of %j gives %j', async (text, events) => {
  expect(await read(text)).toBe(events);
});

test.each([
  ['from,to,weight\na,b,1', /no column is named as a time/],
  ['from,to,distance\na,b,1', /no column is named as a time/],
  ['from,to,phone\na,b,2125550100', /no column is named as a time/],
  ['target,time,weight\nb,1,1', /source or a target column is missing/],
  [
    'source,target,from,to,time\na,b,c,d,1',
    /--columns source,target,time .*\n {2}--columns from,to,time /,
  ],
  ['from,to,time,time\na,b,1,2', /--columns from,to,3 .*\n {2}--columns from,to,4 /],
  ['% sym positive\n1 2 5\n2 3 1', /no time column/],
  ['a b\nb c', /no time column/],
  [
    '1600000000 1 2 1700000000\n1600000005 2 3 1700000005',
    /--columns 2,3,1 .*\n {2}--columns 2,3,4 /,
  ],
])('%j is refused, with the option that settles it', async (text, message) => {
  const refused = await refusal(load(text));
  expect(refused).toMatch(message);
  expect(refused).toMatch('--columns');
});

/** 400 rows among 30 nodes, in the given layout and in order of time, of source, or none. */
function generate(layout: string, timeOf: (row: number) => number | string, order: string): string {
  const random = new Random(3);
  const rows = Array.from({ length: 400 }, (_, row) => ({
    u: 1 + random.below(30),
    v: 1 + random.below(30),
    t: timeOf(row),
    w: 1 + random.below(5),
    c: `class${random.below(3)}`,
    y: random.below(2),
  }));
  if (order === 'shuffled') random.shuffle(rows);
  if (order === 'by source') rows.sort((a, b) => a.u - b.u || a.v - b.v);
  return rows.map((row) => [...layout].map((key) => row[key]).join(' ')).join('\n');
}

const TIMES = {
  'Unix seconds': (row) => 1_400_000_000 + 20 * row,
  'seconds from the start': (row) => 20 * row,
  steps: (row) => row,
  'a dozen snapshots': (row) => Math.floor(row / 34),
  years: (row) => 1990 + Math.floor(row / 20),
  fractions: (row) => (row / 400).toFixed(4),
  dates: (row) => `2024-03-${10 + Math.floor(row / 20)}`,
};
const LAYOUTS = { uvt: '1,2,3', uvty: '1,2,3', tuv: '2,3,1', tuvcc: '2,3,1', uvwt: '1,2,4,3' };

test.each(Object.entries(LAYOUTS))(
  'the layout %s is told from the data',
  async (layout, columns) => {
    const outcomes = [];
    for (const [name, timeOf] of Object.entries(TIMES)) {
      for (const order of ['by time', 'by source', 'shuffled']) {
        const found = await load(generate(layout, timeOf, order)).then(
          (loaded) => loaded.layout.first.columns.join(),
          (error) => (error.message.includes('--columns') ? 'asks' : error.message),
        );
        if (found !== columns) outcomes.push(`${name}, ${order}: ${found}`);
      }
    }
    // Out of order, small times are much like weights. Then it asks, or `u v t` wins the tie.
    const mayAsk =
      /^(a dozen snapshots, (by source|shuffled): asks|fractions, (by source|shuffled): 1,2,3)$/;
    expect(outcomes.filter((outcome) => !(layout === 'uvwt' && mayAsk.test(outcome)))).toEqual([]);
  },
);

test.each([
  ['1 2 3\n2 3 4\n1 3 2', '1,2,3'],
  ['0 1 1\n0 2 2\n0 3 3', '1,2,3'],
  ['20 1 2\n40 2 3\n60 3 1', '2,3,1'],
  ['1 a b\n2 b c', '2,3,1'],
  ['Contact log 2024\n\n20 1 2\n40 2 3\n60 3 1', '2,3,1'],
  ['1 2 1 1100000000\n2 3 5 1100000500\n3 1 1 1100000900', '1,2,4,3'],
  ['1500000001 1500000002 1\n1500000002 1500000003 2', '1,2,3'],
  ['0,a,b,1700000000\n1,b,c,1700000005', '2,3,4'],
  ['a b call 5\nb c text 6', '1,2,4'],
  ['a,b,1700000000,1700000050\nb,c,1700000100,1700000150', '1,2,3'],
  ['a,b,2024-03-01,12:00\nb,c,2024-03-01,13:00', '1,2,3+4'],
])('the few rows of %j are read as columns %s', async (text, columns) => {
  expect((await load(text)).layout.first.columns.join()).toBe(columns);
});

test('columns are named by header, in any letter case, or by position', async () => {
  const text = 'Report\nx y,B,C,D\n1,a,b,3';
  expect(await read(text, { columns: ['b', 3, 'X Y', '4'] })).toBe('a b 1 3');
  expect(await refusal(load(text, { columns: ['b', 'c', 'e'] }))).toMatch('no column "e"');
  expect(await refusal(load(text, { columns: [2, 3, 5] }))).toMatch('from 1 to 4');
  expect(await refusal(load(text, { columns: [2, 2, 1] }))).toMatch('named twice');
});

test('only columns that are named as features, or asked for, are features', async () => {
  const featuresOf = async (text, options?) =>
    (await load(text, options)).graph.eventFeatures?.data.join();
  expect(await featuresOf('a b 1700000000 7 8')).toBeUndefined();
  expect(await featuresOf('u,v,t,label,size\na,b,1,7,8')).toBeUndefined();
  expect(await featuresOf('u,v,t,label,feat_1,feat_2\na,b,1,7,8,9')).toBe('8,9');
  expect(await featuresOf('user,item,t,label,list_of_features\na,b,1,7,8,9')).toBe('8,9');
  expect(await featuresOf('a b 1700000000 7 8 9', { eventFeatures: ['5-'] })).toBe('8,9');
});

test('users and items are kept apart where their ids overlap', async () => {
  expect(await read('user_id,item_id,t\n0,0,1')).toBe('user:0 item:0 1');
  expect(await read('% bip unweighted\n1 1 1 5')).toBe('user:1 item:1 5 1');
  expect(await read('user,item,t\nann,hat,1')).toBe('ann hat 1');
  expect(await read('user,item,t\n0,0,1', { twoSided: false })).toBe('0 0 1');
  expect(await read('0 0 1', { twoSided: true })).toBe('user:0 item:0 1');
});

test('a saved layout reads later files that could not be read alone', async () => {
  const first = await load('when;user;item;weight\n25.03.2024;0;0;1,5', { directed: true });
  const layout = JSON.parse(JSON.stringify(first.layout));
  expect(layout).toEqual(first.layout);
  for (const later of ['item;user;weight;when\n8;7;2;02.01.1970', '02.01.1970;7;8;2']) {
    expect(await read(later, layout)).toBe('user:7 item:8 86400 2');
  }
  expect(await read('1 2 3', (await load('20 a b\n40 b c')).layout)).toBe('2 3 1');
});

test('after Unix times, a later file may spell its dates any way, but not as plain numbers', async () => {
  const { layout } = await load('a b 1700000000');
  for (const time of ['1700000060000', '2023-11-14T22:14:20Z']) {
    expect(await read(`a b ${time}`, layout)).toBe('a b 1700000060');
  }
  expect(await refusal(load('a b 7', layout))).toMatch('--time-format');
});

test('self-loops, repeated rows and separate parts are all kept, and counted', async () => {
  const { graph } = await load('a a 1\na b 2\na b 2\nc d 3\nd e 4\nf f 5');
  expect(summariseGraph(graph)).toMatchObject({
    nodes: 6,
    events: 6,
    selfLoops: 2,
    repeats: 1,
    parts: 3,
    largestPart: 3,
  });
});

test('among numeric ids, NaN is a gap, and a whole column of 1.0 is one of 1', async () => {
  const text = 'u,v,t\n1,2.0,1\n2,3.0,2\n3,NaN,3\n3,1.0,4';
  expect(await refusal(load(text))).toMatch('line 4: "NaN" in column "v" marks a missing id');
  expect(await read(text, { skipBadRows: true })).toBe('1 2 1; 2 3 2; 3 1 4');
});

test('ids that another program may have spoilt are pointed out', async () => {
  const { graph, notes } = await load('u,v,t\n1,1.0,1\nNaN,1.23457E+18,2\n1.5,1,3');
  expect(graph.nodeCount).toBe(5);
  expect(notes.join('\n')).toMatch(/"NaN" is read as an id.*\n.*rounded.*\n.*"1" and "1.0"/);
});

test('a later file’s own header overrules saved positions, but not positions given anew', async () => {
  const { layout } = await load('a b 1\nb c 2');
  const later = 'time,source,target\n9,4,5';
  expect(await read(later, layout)).toBe('4 5 9');
  expect(await read(later, { ...layout, columns: [2, 1, 3] })).toBe('4 9 5');
});

test.each([
  ['1,2,1', '1.0,3.0,2', '1 3 2'],
  ['1.0,2.0,1', '1,3,2', '1 3 2'],
  ['ann,2,1', 'bo,2.0,3', 'bo 2 3'],
  ['1.0,1.5,1', '1.0,2.0,2', '1.0 2.0 2'],
])('after the ids in %j, a later %j is read as one file would be', async (first, later, events) => {
  const { layout } = await load(`u,v,t\n${first}`);
  expect(await read(`u,v,t\n${later}`, layout)).toBe(events);
  expect(await read(`u,v,t\n${first}\n${later}`)).toContain(events);
});

test('a later file is refused where the saved columns would miss its weights', async () => {
  const later = 'from,to,weight,time\na,b,5,2';
  for (const first of ['from,to,time\na,b,1', 'from,to,weight,time\na,b,,1', 'a,b,1']) {
    const { layout } = await load(first);
    expect(await refusal(load(later, layout))).toMatch('pass --columns from,to,time.');
    expect(await read(later, { ...layout, columns: ['from', 'to', 'time'] })).toBe('a b 2');
  }
  for (const first of ['from,to,time\na,b,1', 'a,b,1']) {
    expect(await refusal(load('a,b,0.5,2', (await load(first)).layout))).toMatch('had 3');
  }
  const declined = await load(later, { columns: ['from', 'to', 'time'] });
  expect(await read(later, declined.layout)).toBe('a b 2');
});

test('ids that differ only in letter case stay apart, and are pointed out', async () => {
  const { graph, notes } = await load('u,v,t\nAnn,bo,1\nann,bo,2');
  expect([graph.nodeCount, notes.at(-1)]).toEqual([3, expect.stringMatching('"Ann" and "ann"')]);
});

test('weights that are all 0 are let go, unless they were asked for', async () => {
  const text = 'u,v,t,w\na,b,1,0';
  expect(await read(text)).toBe('a b 1');
  expect(await read(text, { columns: [1, 2, 3, 4] })).toBe('a b 1 0');
});
