import {
  readLabels,
  readLabelsOrTimeline,
  readNodeFeatures,
  readTimeline,
} from '@driftgraph/datasets';
import { encodeNpy } from '@driftgraph/store';
import { expect, test } from 'vitest';
import { bytes, folderOf, refusal } from './reading.ts';

const labelsOf = async (text: string, options = {}) =>
  [...(await readLabels(bytes(text), options))].join(' ');

test.each([
  ['ann sales\nbo legal', 'ann,sales bo,legal'],
  ['ann,sales\nbo,sales', 'ann,sales bo,sales'],

  ['Teams\n\nLabel;Node\nHuman Resources;Lee, Ann', 'Lee, Ann,Human Resources'],
  ['Ann Lee\tHuman Resources\nBo Ma\tLegal Affairs', 'Ann Lee,Human Resources Bo Ma,Legal Affairs'],
  ['Ann Lee,Human Resources\nBo Ma,Legal Affairs', 'Ann Lee,Human Resources Bo Ma,Legal Affairs'],
  ['employee,floor\nann,1\nbo,2', 'ann,1 bo,2'],
  ['node,cluster,confidence\nann,0,0.9\nbo,1,0.5', 'ann,0 bo,1'],
  [',id,age,class\n0,ann,30,x', 'ann,x'],
  [',0\nann,1\nbo,2', 'ann,1 bo,2'],
  ['0 1\n1 0', '0,1 1,0'],
  ['1426\t5B\tM\n1427\t5A\tF', '1426,5B 1427,5A'],

  ['node,label\nann,1.0\nbo,1\ncy,NA\ndi,\nann,1', 'ann,1 bo,1'],
  ['node,label\n1.0,a\n2.0,b', '1,a 2,b'],
  ['node,label\n1.0,a\n1.5,b', '1.0,a 1.5,b'],
  ['node,label\nus,NA\nfr,EU\nxx,n/a', 'us,NA fr,EU'],
  ['#ai,tech\n#art,culture', '#ai,tech #art,culture'],
  ['#node label\n# made today\n1 2', '1,2'],
  ['user,A\nadmin,A', 'user,A admin,A'],
  ['employee,team\nann,x', 'ann,x'],
  ['{"id":7,"label":"x"}', '7,x'],
])('the labels in %j are %s', async (text, labels) => {
  expect(await labelsOf(text)).toBe(labels);
});

test.each([
  ['ann 1\nbo 2\nann 3', /line 3: .* has the label "3", but had "1"/],
  ['1 Biology\n2 Physics\n3 Computer Science', /line 3: .* has 3 values/],
  ['0\n1\n1', /one column/],
  ['node,age,height\nann,1,2', /a column of nodes and a column of labels/],
  ['node,label', /no labels/],
])('the labels in %j are refused', async (text, message) => {
  expect(await refusal(labelsOf(text))).toMatch(message);
});

test('rows with no label are counted in a note, and columns can be named', async () => {
  const notes = [];
  const options = { labelColumns: ['node', 'b'], onNote: (note) => notes.push(note) };
  expect(await labelsOf('node,a,b\nann,1,2\nbo,3,', options)).toBe('ann,2');
  expect(notes).toEqual(['The input: left out 1 row with no label.']);
});

test('labels that differ only in letter case stay different, and are pointed out', async () => {
  const notes = [];
  expect(await labelsOf('1 Sales\n2 sales', { onNote: (note) => notes.push(note) })).toBe(
    '1,Sales 2,sales',
  );
  expect(notes.join()).toMatch('"Sales" and "sales" are read as different labels');
});

test('a timeline has a Map for each window, even an empty one', async () => {
  const text = bytes('window,start,end,node,cluster\n0,0,5,ann,1\n2,10,15,ann,2');
  const windows = [new Map([['ann', '1']]), new Map(), new Map([['ann', '2']])];
  expect(await readTimeline(text)).toEqual(windows);
  expect(await readLabelsOrTimeline(text)).toEqual(windows);
  expect(await refusal(readTimeline(bytes('node,cluster,confidence\nann,0,1')))).toMatch('window');
  expect(await refusal(readTimeline(bytes('window,node,cluster\n-1,ann,0')))).toMatch('line 2');
});

const featuresOf = async (source, ids = ['a', 'b'], options = {}) =>
  (await readNodeFeatures(source, { ids }, options)).data.join();

test.each([
  ['word2vec text', '2 2\nb 3 4 \na 1 2 \n'],
  ['GloVe text', 'b 3 4\na 1 2'],
  ['a numbered header', 'node,0,1\nb,3,4\na,1,2'],
  ["pandas' index", ',x,y\nb,3,4\na,1,2'],
  ['labels and text beside it', ',label,id,f1,town,f2\n0,7,b,3,Oslo,4\n1,8,a,1,Rome,2'],
  ['capitals, beside a class', 'ID,X,Y,Class_ID\na,1,2,0\nb,3,4,1'],
  ['decimal commas', 'id;x;y\na;1,0;2\nb;3;4,0\nc;5;6'],
  ['JSON Lines', '{"id":"a","vector":[1,2]}\n{"id":"b","vector":[3,4]}'],
])("node features as %s come in the graph's order", async (_, text) => {
  expect(await featuresOf(bytes(text))).toBe('1,2,3,4');
});

test('a node with no features gets the mean, unless most have none', async () => {
  const notes = [];
  const onNote = (note) => notes.push(note);
  expect(await featuresOf(bytes('a 1\nb 3\nz 9'), ['a', 'b', 'c'], { onNote })).toBe('1,3,2');
  expect(notes.join()).toMatch(/stands in for 1 node with none: "c".*left out 1 row/);
  expect(await refusal(featuresOf(bytes('x 1\ny 2')))).toMatch('only 0 of the 2 nodes');
  expect(await refusal(featuresOf(bytes('a 1\nb 2\na 3')))).toMatch('line 3');
  expect(await refusal(featuresOf(bytes('a 1 2\nb 1 nan')))).toMatch('line 2');
});

test("an array's rows follow the ids' numbers, or the clusters.csv beside it", async () => {
  const npy = (...values) =>
    Buffer.concat(encodeNpy({ shape: [3, 1], data: Float64Array.from(values) }));
  expect(await featuresOf(npy(5, 6, 7), ['0', '2'])).toBe('5,7');
  expect(await featuresOf(npy(5, 6, 7), ['1', '2', '3'])).toBe('5,6,7');
  expect(await refusal(featuresOf(npy(5, 6, 7), ['a', 'b', 'c']))).toMatch('no ids');
  expect(await refusal(featuresOf(npy(5, NaN, 7), ['0']))).toMatch('NaN at [1, 0]');
  const run = folderOf({
    'embeddings.npy': npy(5, 6, 7),
    'clusters.csv': 'node,cluster\nc,0\nb,0\na,1',
  });
  expect(await featuresOf(`${run}/embeddings.npy`)).toBe('7,6');
});

test('the columns of a later file of node features are matched to the names of the first', async () => {
  const { names } = await readNodeFeatures(bytes('id,age,size\na,1,2'), { ids: ['a'] });
  expect(names).toEqual(['age', 'size']);
  const later = (text) => featuresOf(bytes(text), ['b'], { savedNames: names });
  expect(await later('Size,extra,id,age\n4,9,b,3')).toBe('3,4');
  expect(await later('b,3,4')).toBe('3,4');
  expect(await refusal(later('id,age,height\nb,3,4'))).toMatch('no column "size"');
});
