import { createMatrix } from '@driftgraph/core';
import { compareIds, graphFromColumns, IdDictionary } from '@driftgraph/temporal-graph';
import fc from 'fast-check';
import { expect, test } from 'vitest';

test('events come out as a plain comparison sort orders them, for times of any size', () => {
  const anyTime = fc.double({ noNaN: true, noDefaultInfinity: true }).map((time) => time + 0);
  const small = fc.nat(2);
  const eventsAt = (time: fc.Arbitrary<number>) =>
    fc.array(fc.tuple(time, fc.nat(40), small, small, small), {
      minLength: 1,
      maxLength: 600,
      size: 'max',
    });
  const ids = Array.from({ length: 41 }, (_, node) => String(node));
  fc.assert(
    fc.property(fc.oneof(eventsAt(anyTime), eventsAt(small), eventsAt(fc.nat(99))), (events) => {
      const [times, sources, targets, weights, features] = [0, 1, 2, 3, 4].map((key) =>
        events.map((event) => event[key]),
      );
      const eventFeatures = createMatrix(events.length, 1, features);
      const graph = graphFromColumns({ ids, times, sources, targets, weights, eventFeatures });
      const columns = [
        graph.times,
        graph.sources,
        graph.targets,
        graph.weights,
        graph.eventFeatures.data,
      ];
      const sorted = events.toSorted(
        (a, b) => a[0] - b[0] || a[1] - b[1] || a[2] - b[2] || a[3] - b[3] || a[4] - b[4],
      );
      expect(events.map((_, event) => columns.map((column) => column[event]))).toEqual(sorted);
    }),
    { seed: 1, numRuns: 60 },
  );
});

test('ids get the numbers that a Map would give them, one at a time or in batches', () => {
  const dictionary = new IdDictionary();
  const numbers = new Map<string, number>();
  // This many long ids include some with equal 32-bit hashes.
  const idOf = (n: number) => `${['', 'ÿ', 'Ā', 'a rather long id ', 'twelve '][n % 5]}${n}`;
  for (let first = 0; first < 400_000; first += 1000) {
    const batch = Array.from({ length: 1000 }, (_, i) => idOf(((first + i) * 7919) % 250_007));
    const expected = batch.map((id) => numbers.get(id) ?? numbers.set(id, numbers.size).size - 1);
    const given = Int32Array.from(batch, (id) => (first % 3000 ? 0 : dictionary.add(id)));
    if (first % 3000) dictionary.addAll(batch, given);
    expect(given.join()).toBe(expected.join());
  }
  expect(dictionary.indexOf('twelve 7919')).toBe(1);
  expect(dictionary.indexOf('twelve')).toBe(-1);
});

test('ids that differ in any one character, or only in length, get different numbers', () => {
  const ids = new Set<string>();
  for (let length = 0; length <= 18; length++) {
    for (const filler of ['\0', '0', ')']) {
      for (const odd of '\x0001z)Z\x7fÿĀ') {
        const same = filler.repeat(length);
        for (let at = 0; at <= length; at++) ids.add(same.slice(0, at) + odd + same.slice(at));
      }
    }
  }
  expect(new IdDictionary([...ids, ...ids]).ids).toEqual([...ids]);
});

test('nodes are numbered as compareIds orders them, after those that keep their numbers', () => {
  const idsOf = (letters: string) =>
    fc.uniqueArray(fc.string({ unit: fc.constantFrom(...letters), maxLength: 14 }), {
      minLength: 3,
      maxLength: 300,
      size: 'max',
    });
  fc.assert(
    fc.property(fc.oneof(idsOf('\0abÿ\uffff'), idsOf('\0ÿ')), fc.nat(3), (ids, kept) => {
      const graph = graphFromColumns({ ids, sources: [0], targets: [1], times: [0] }, kept);
      expect(graph.ids).toEqual([...ids.slice(0, kept), ...ids.slice(kept).sort(compareIds)]);
      expect(new IdDictionary(ids).ids).toEqual(ids);
    }),
    { seed: 1, numRuns: 40 },
  );
});
