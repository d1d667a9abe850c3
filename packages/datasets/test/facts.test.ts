import { gzipSync } from 'node:zlib';
import { loadFacts, readFacts } from '@driftgraph/datasets';
import { expect, test } from 'vitest';
import { bytes, folderOf, refusal } from './reading.ts';

const spell = ({ times, entityNames, relationNames, subjects, relations, objects }) =>
  Array.from(times, (time, fact) =>
    [
      entityNames[subjects[fact]],
      relationNames[relations[fact]],
      entityNames[objects[fact]],
      time,
    ].join('/'),
  ).join('; ');

test.each([
  'New Chile\tMake a visit\tPeru\t1970-01-02',
  '1970-01-02,New Chile,Make a visit,Peru',
  'New Chile\tMake a visit\tPeru\t86400\t0',
  'Tail,Head,Date,Relation\nPeru,New Chile,2 Jan 1970,Make a visit',
  'Event ID,Event Date,Source Name,Event Text,Target Name\n7,1970-01-02,New Chile,Make a visit,Peru',
  '{"subject":"New Chile","predicate":"Make a visit","object":"Peru","time":86400}',
])('%j is one fact, in train', async (text) => {
  const { train, valid } = await readFacts(bytes(text));
  expect([spell(train), valid]).toEqual(['New Chile/Make a visit/Peru/86400', undefined]);
});

test.each([
  ['a\tr\tb', /four columns/],
  ['head,relation,tail,weight\na,r,b,1', /time/],
  ['a b r 1\nb c r 2\nc a s 3', /--columns 1,3,2,4/],
  ['a r b 1\nb r c soon', /line 2/],
  ['1 0 2 1\n#2 0 1 2', /line 2: .*--comments/],
  ['#7 0 1 1\n1 0 2 2', /line 1: .*--comments/],
])('the facts in %j are refused', async (text, message) => {
  expect(await refusal(readFacts(bytes(text)))).toMatch(message);
});

const SPLITS = {
  'train.txt.gz': gzipSync('0 0 1 0 0\n'),
  'dev.txt': '1 1 2 24 0\n',
  'test.tsv': '2\t0\t0\t48\n',
};

test.each([
  ['entity2id.txt', '"Al" Y\t0\n#1\t1\nNew Chile\t2\tx\n1999\t3\n'],
  ['entity2id.txt', '4\n"Al" Y 0\n#1 1\nNew Chile 2\n1999 3'],
  ['entities.dict', '0\t"Al" Y\n1\t#1\n2\tNew Chile\n3\t1999'],
  ['entity2id.json', '{"\\"Al\\" Y":0,"#1":1,"New Chile":2,"1999":3}'],
])('a folder of splits takes its names from %s', async (file, names) => {
  const folder = folderOf({ ...SPLITS, [file]: names, 'relation2id.txt': 'visit\t0\nvisit\t1' });
  const { train, valid, test } = await readFacts(folder);
  expect([train, valid, test].map(spell)).toEqual([
    '"Al" Y/visit/#1/0',
    '#1/visit (1)/New Chile/24',
    'New Chile/visit/"Al" Y/48',
  ]);
  expect(train.entityCount).toBe(4);
  expect(test.entityNames).toEqual(train.entityNames);
});

test('without name files, ids are the names and stat.txt gives the counts', async () => {
  const { train } = await readFacts(folderOf({ ...SPLITS, 'stat.txt': '5\t3\t0' }));
  expect([spell(train), train.entityCount, train.relationCount]).toEqual(['0/0/1/0', 5, 3]);
});

test('a folder with no train file, or an id with no name, is refused', async () => {
  expect(await refusal(readFacts(folderOf()))).toMatch('no train file');
  const folder = folderOf({ ...SPLITS, 'entity2id.txt': 'a\t0\nb\t1' });
  expect(await refusal(readFacts(folder))).toMatch(/the id 2, but .*entity2id.txt has no name/);
});

test('the order of day and month carries over from train, and to newer facts', async () => {
  const folder = folderOf({ 'train.csv': 'a,r,b,13/01/1970', 'test.csv': 'a,r,b,01/02/1970' });
  const { splits, layout } = await loadFacts(folder);
  expect(splits.test.times[0]).toBe(31 * 86_400);
  expect((await readFacts(bytes('a,r,b,02/01/1970'), layout)).train.times[0]).toBe(86_400);
});

test('later facts with a header are read by its names, though the first had none', async () => {
  const { layout } = await loadFacts(bytes('a,r,b,1\nb,r,c,2'));
  const { train } = await readFacts(bytes('object,relation,subject,time\nx,r,y,3'), layout);
  expect(train.entityNames[train.subjects[0]]).toBe('y');
});
