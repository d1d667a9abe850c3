import { factsFromColumns, factsFromRecords, joinFacts } from '@driftgraph/temporal-graph';
import fc from 'fast-check';
import { expect, test } from 'vitest';

const name = fc.constantFrom('a', 'b', 'c', '10', '9');
const record = fc.record({ subject: name, relation: name, object: name, time: fc.nat(4) });
const records = fc.array(record, { minLength: 1 });
const spell = (facts) =>
  Array.from(facts.times, (time, fact) =>
    [
      facts.entityNames[facts.subjects[fact]],
      facts.relationNames[facts.relations[fact]],
      facts.entityNames[facts.objects[fact]],
      time,
    ].join(),
  ).sort();

test('the order of the rows leaves no trace', () => {
  const property = fc.property(records, (rows) => {
    expect(factsFromRecords([...rows].reverse())).toEqual(factsFromRecords(rows));
  });
  fc.assert(property, { seed: 1 });
});

test('joining keeps every fact, and the numbers of the first part', () => {
  const property = fc.property(records, records, (older, newer) => {
    const first = factsFromRecords(older);
    const joined = joinFacts(first, factsFromRecords(newer));
    expect(spell(joined)).toEqual(spell(factsFromRecords([...older, ...newer])));
    expect(joined.entityNames.slice(0, first.entityCount)).toEqual(first.entityNames);
    expect(joined.relationNames.slice(0, first.relationCount)).toEqual(first.relationNames);
  });
  fc.assert(property, { seed: 1 });
});

test('a snapshot is the facts of one time', () => {
  const rows = [7, 2, 7, 3].map((time) => ({ subject: 'a', relation: 'r', object: 'b', time }));
  const facts = factsFromRecords(rows);
  expect([...facts.snapshotOffsets()]).toEqual([0, 1, 2, 4]);
  expect([...facts.slice(facts.countBefore(3)).times]).toEqual([3, 7, 7]);
});

test('a fact without a name or a finite time is refused', () => {
  const row = { subject: 'a', relation: 'r', object: 'b', time: 1 };
  expect(() => factsFromRecords([])).toThrow('no facts');
  expect(() => factsFromRecords([{ ...row, relation: '' }])).toThrow('needs a subject');
  expect(() => factsFromRecords([{ ...row, time: Number.NaN }])).toThrow('not a finite number');
  expect(() => factsFromColumns({ ...factsFromRecords([row]), objects: [2] })).toThrow('no name');
});
