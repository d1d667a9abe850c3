import { Random } from '@driftgraph/core';
import { holdsFacts, loadFacts, readRecords } from '@driftgraph/datasets';
import { expect, test } from 'vitest';
import { bytes, load, read, refusal } from './reading.ts';

const random = new Random(5);
const lines = (count: number, line: (row: number) => string) =>
  Array.from({ length: count }, (_, row) => line(row)).join('\n');
const columnsOf = async (text: string) => (await load(text)).layout.first.columns.join();

test.each([
  ['nameOrig,nameDest,step,oldOrg,oldDest\na,b,1,3,4', 'nameOrig,nameDest,step'],
  [
    'date,home_score,away_score,home_team,away_team\n2020-01-01,1,0,A,B',
    'home_team,away_team,date',
  ],
  ['t,Src Port,Src IP,Dst Port,Dst IP\n1,80,a,81,b', 'Src IP,Dst IP,t'],
  ['t,TARGET_CITY,note,SOURCE_CITY\n1,b,x,a', 'SOURCE_CITY,TARGET_CITY,t'],
  ['t,white,black,result\n1,a,b,won\n2,b,c,won\n3,c,a,lost\n4,a,b,won', 'white,black,t'],
  ['source,target,source_type,target_type,t\na,b,X,Y,1\nc,d,Y,X,2', 'source,target,t'],
  ['t,tail,head\n1,a,b', 'tail,head,t'],
  ['tail,relation,head,t\nb,r,a,1', 'head,tail,t'],
  ['u,v,incident_date,timestamp\na,b,2020-01-01,1730000000', 'u,v,incident_date'],
  ['u,v,date,timestamp\na,b,2024-03-14,1710408600', 'u,v,timestamp'],
  ['u,v,updated_at,date\na,b,2024-05-01,2024-03-14', 'u,v,date'],
  ['#Version: 1\n#Fields: date time c-ip s-ip\n2024-03-14 09:30:00 a b', 'c-ip,s-ip,date+time'],
  [
    lines(99, (row) => `${random.below(50)} ${random.below(4)} ${random.below(50)} ${row}`),
    '1,3,4',
  ],
  [lines(99, (row) => `p${random.below(60)} r${row % 3} c${random.below(20)} 2020-01-01`), '1,3,4'],
])('names and values agree on the columns of %j', async (text, columns) => {
  expect(await columnsOf(text)).toBe(columns);
});

test.each([
  ['t,one,other,source,target\n1,A,B,BBC,x\n2,B,A,CNN,y', ['one,other,t', 'source,target,t']],
  ['t,white,black,elo1,elo2\n1,A,B,5,6\n2,B,A,6,5', ['white,black,t', 'elo1,elo2,t']],
  ['u,v,date,timestamp\na,b,2020-01-01,1730000000', ['u,v,timestamp', 'u,v,date']],
  ['date,actor1,source\n2020-01-01,A,BBC', ['source,actor1,date']],
  [`call,clerk,t\n${lines(40, (row) => `c${row},k${row % 3},${row}`)}`, ['call,clerk,t']],
  ['Ann lives_in Oslo 2020\nBo works_at Acme 2021', ['1,2,4', '1,3,4']],
  ['7,3,x,x,A,B,x,x,2020-01-01\n8,4,x,x,B,A,x,x,2020-01-02', ['5,6,9']],
])('%j stops with its first rows, and flags that work', async (text, readings) => {
  const message = await refusal(load(text));
  expect(message).toMatch('The first rows');
  const offered = [...message.matchAll(/^ {2}--columns (\S+)/gm)].map(([, flag]) => flag);
  expect(offered.slice(0, readings.length)).toEqual(readings);
  for (const flag of offered) await load(text, { columns: flag.split(',') });
});

test.each([
  ['date,time\na,b,1970-01-02,0130', 91_800],
  ['date,time\na,b,19700102,130', 91_800],
  ['date,time\na,b,1970-01-02,013005', 91_805],
  ['date,time\na,b,1970-01-02,0 days 01:30:00', 91_800],
  ['date,hour,minute\na,b,1970-01-02,1,30', 91_800],
  ['year,month,day,hour\na,b,1970,1,2,1', 90_000],
  ['date,time\na,b,45365,0930', 1_710_408_600],
  ['date,time\na,b,45365,0.5', 1_710_417_600],
])('the parts of a time in %j are joined', async (text, time) => {
  expect(await read(`u,v,${text}`)).toBe(`a b ${time}`);
});

test.each([
  '"bo, cy"',
  'bo;cy',
  'bo|cy|bo',
  'bo cy',
  '"bo,\ncy"',
  `"['bo', 'cy']"`,
  '"[bo, cy]"',
  '"{bo,cy}"',
])('%s is an event for each member, with the weight of its row', async (list) => {
  const text = `from,to,t,w\nann,${list},1,5\nbo,ann,2,1\ncy,ann,3,1`;
  expect(await read(text)).toBe('ann bo 1 5; ann cy 1 5; bo ann 2 1; cy ann 3 1');
  expect((await load(text, { lists: 'none' })).graph.eventCount).toBe(3);
});

test.each([
  ['"Oak, Ann","Elm, Bo; Oak, Ann",1\n"Elm, Bo","Oak, Ann",2', ['Elm, Bo', 'Oak, Ann']],
  ['a@x,"Bo <b@x>, ""Oak, Cy"" <c@x>",1', ['a@x', 'Bo <b@x>', '"Oak, Cy" <c@x>']],
  ['a,"Lyon, FR",1\na,"Nice, FR",2\na,FR,3', ['a', 'FR', 'Lyon, FR', 'Nice, FR']],
  ['a,[deleted],1', ['a', '[deleted]']],
  ['1,"1,234",1\n234,1,2', ['1', '234', '1,234']],
])('the names in %j stay whole', async (rows, ids) => {
  expect((await load(`from,to,t\n${rows}`)).graph.ids).toEqual(ids);
});

test('a doubtful list asks, and the answer carries over to later files', async () => {
  const text = 'from,to,t\nx,"a,b",1\nx,"b,c",2\nx,"c,a",3';
  expect(await refusal(load(text))).toMatch('--lists ,');
  const { layout } = await load(text, { lists: ',' });
  expect(await read('from,to,t\ny,"d,e",4', layout)).toBe('y d 4; y e 4');
});

test('a list in a record is an event for each member, and an empty one is none', async () => {
  expect(await read('[{"from":1,"to":[2,3],"t":1},{"from":1,"to":[],"t":2}]')).toBe('1 2 1; 1 3 1');
});

test('each time in a set is an event, and an interval is one at its start', async () => {
  expect(await read('u,v,timeset\na,b,"<[1, 2]>"')).toBe('a b 1; a b 2');
  expect(await read('u,v,timeset\na,b,"<[1, 2]; [5, 6]>"')).toBe('a b 1; a b 5');
  expect(await read('u,v,interval\na,b,"<[1, 2]>"')).toBe('a b 1');
});

/** Marks for a third of all pairs. */
const marks = (users: number, items: number, keep = (_user, _item) => true) =>
  Array.from({ length: users * items }, (_, pair) => [
    1 + (pair % users),
    1 + Math.floor(pair / users),
  ])
    .filter(([user, item]) => keep(user, item) && random.below(3) === 0)
    .map((pair) => `${pair.join('\t')}\t${1 + random.below(5)}\t${880_000_000 + random.below(1e6)}`)
    .join('\n');

test('ratings with no header are two-sided where the values show it, and ask where they may be', async () => {
  expect((await load(marks(30, 70))).graph.nodeCount).toBe(100);
  expect((await load(marks(40, 40, (user, item) => user !== item))).graph.nodeCount).toBe(40);
  expect(await refusal(load(marks(40, 40)))).toMatch('--two-sided');
  expect((await load(marks(40, 40), { twoSided: false })).graph.nodeCount).toBe(40);
});

test('event features of a later file are matched by name, however they are asked for', async () => {
  const { layout } = await load('u,v,t,age,size\na,b,1,1,2', { eventFeatures: ['4-5'] });
  const formatOne = { ...layout, first: { ...layout.first, features: undefined } };
  for (const options of [
    layout,
    formatOne,
    { ...layout, eventFeatures: ['size', 'age'] },
    { ...formatOne, eventFeatures: ['4-5'] },
  ]) {
    const { graph } = await load('u,v,t,size,age\na,b,2,4,3', options);
    expect([...graph.eventFeatures.data]).toEqual([3, 4]);
  }
});

test('facts with no object are counted and left out', async () => {
  const text = 'actor1,event_type,actor2,date\na,riot,,3\na,talk,b,2\nc,riot,,1';
  const { splits, withoutObject, rows } = await loadFacts(bytes(text), { keepRows: true });
  expect([splits.train.entityNames, withoutObject]).toEqual([['a', 'b'], 2]);
  expect(rows).toMatchObject({ cells: [['a', 'talk', 'b', '2']], relations: ['talk'] });
});

test("kept rows are in the file's order, with the ids that the graph has", async () => {
  const { rows } = await load('user,item,t,note\n1,1,9,x\n2,1,3,y', { keepRows: true });
  expect([rows.subjects, [...rows.times], rows.cells[1]]).toEqual([
    ['user:1', 'user:2'],
    [9, 3],
    ['2', '1', '3', 'y'],
  ]);
});

test.each([
  ['head,relation,tail,t\na,r,b,1', true],
  ['a r b 1\nb s a 2', true],
  ['subject,deed,object,t\na,r,b,1', true],
  ['from,weight,to,t\na,2,b,1', false],
  ['a b 1', false],
  ['u,i,ts,label\n1,2,3,0', false],
  ['% sym\n1 2 1 1100000000', false],
  ['1400000020 11 12 1A 1A\n1400000040 12 11 1A 2B', false],
])('%j holds facts: %s', async (text, expected) => {
  expect(await holdsFacts(bytes(text))).toBe(expected);
});

test('any table with a header is read as text, even of one column or with gaps', async () => {
  expect(await readRecords(bytes('subject\nNew Chile\nPeru'))).toEqual({
    header: ['subject'],
    rows: [['New Chile'], ['Peru']],
  });
  const { rows } = await readRecords(bytes('subject,relation,object\na,,b\n,r,'));
  expect(rows).toEqual([
    ['a', '', 'b'],
    ['', 'r', ''],
  ]);
});
