import { atOnce } from '@driftgraph/core/internal';
import { renderReport } from '@driftgraph/report';
import {
  communityRows,
  profileCommunities as profileWithPauses,
  tieRows,
} from '@driftgraph/report/internal';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { graphOf } from './samples.ts';

const profileCommunities = (clustering) => atOnce(profileWithPauses(clustering));

const rowsOf = ({ rowCount, rowAt }) => Array.from({ length: rowCount }, (_, row) => rowAt(row));
const openingOf = (clustering) =>
  renderReport({ title: 'Any', clustering })
    .split('id="findings">')[1]
    .split('<noscript>')[0]
    .replace(/<[^>]*>/g, '');

const PAIRS = [
  [0, 1],
  [1, 2],
  [1, 2],
  [2, 3],
  [3, 4],
];
const five = (more?: object) =>
  graphOf(
    [...'abcde'],
    PAIRS.map((pair, time) => [...pair, time]),
    more,
  );
const result = { assignments: Int32Array.of(0, 0, 0, 1, 1) };

test('a profile has the size, events, shares, times and leaders that counting by hand gives', () => {
  const { communities, ties } = profileCommunities({ graph: five(), result });
  // 7 of the 10 ends are in the first community, and 6 of those face a member.
  expect(rowsOf(communityRows(communities, {}))).toEqual([
    [0, 'b, c and a', 3, 4, 0.8571, 0.7, 0, 3, 'b', 'c', 'a'],
    [1, 'd and e', 2, 2, 0.6667, 0.3, 3, 4, 'd', 'e', ''],
  ]);
  expect(rowsOf(tieRows(ties))).toEqual([
    [0, 0, 3, 3],
    [0, 1, 1, 1],
    [1, 1, 1, 1],
  ]);
  expect(openingOf({ graph: five(), result })).toMatch(/80% of events stay within.* would be 58%/);
});

test('shares follow the weights, and chance follows the direction', () => {
  const weights = Float32Array.of(1, 1, 1, 96, 1);
  expect(profileCommunities({ graph: five({ weights }), result }).inside).toBe(0.04);
  // The first community sends 4 of 5 and receives 3; the second sends 1 and receives 2.
  expect(profileCommunities({ graph: five({ directed: true }), result }).insideByChance).toBe(
    (4 * 3 + 1 * 2) / 25,
  );
});

test('a community is named by the label of most of its members', () => {
  const labels = new Map(Object.entries({ a: 'Sales', b: 'Sales', c: 'Legal', d: 'Legal' }));
  const { communities } = profileCommunities({ graph: five(), result, labels });
  expect(communities.map(({ name }) => name)).toEqual(['Sales', 'd and e']);
});

test('a graph without structure opens with that, and with no share to admire', () => {
  const opening = openingOf({ graph: five(), result: { ...result, hasStructure: false } });
  expect(opening).toMatch(/^No communities were found\./);
  expect(opening).not.toContain('%');
});

test.each([[1], [12], [200]])(
  '%i times in January and September leave the summer empty',
  (count) => {
    const [january, february, september] = ['01-10', '02-01', '09-10'].map(
      (day) => Date.parse(`2024-${day}`) / 1000,
    );
    const events = [january, september].flatMap((start) =>
      Array.from({ length: count }, (_, hour) => [0, 1, start + 3600 * hour]),
    );
    const { edges, inside } = profileCommunities({
      graph: graphOf([...'abcde'], events),
      result,
      dates: true,
    }).activity;
    const busy = [...inside.keys()].filter((period) => inside[period] > 0);
    for (const period of busy) {
      expect(edges[period + 1] <= february || edges[period] > september - 8 * 86_400).toBe(true);
    }
    expect(inside.reduce((sum, events) => sum + events)).toBe(2 * count);
  },
);

test.each([
  [{ elapsed: true }, 'from day 2, 12:00 to day 183. Times are taken as seconds'],
  [{ dates: true }, 'from 1970-01-02 12:00 to 1970-07-02. Times are in UTC'],
  [
    { dates: true, timeZone: -19_800 },
    'from 1970-01-02 06:30 to 1970-07-01 18:30. Times are in UTC-05:30',
  ],
  [
    { dates: true, timeZone: 'America/New_York' },
    'from 1970-01-02 07:00 to 1970-07-01 20:00. Times are in America/New_York',
  ],
])('times are shown by the clock %o', (clock, text) => {
  const graph = graphOf(
    [...'abcde'],
    [
      [0, 1, 129_600],
      [0, 1, 182 * 86_400],
    ],
  );
  expect(openingOf({ graph, result, ...clock })).toContain(text);
});

test('the profiles of any timeline agree with a count of its events', () => {
  const event = fc.tuple(fc.nat(5), fc.nat(5), fc.integer({ min: -3, max: 200 }));
  const events = fc.array(event, { minLength: 1, maxLength: 90, size: 'max' });
  const partition = fc.int32Array({ min: -1, max: 4, minLength: 6, maxLength: 6 });
  const property = fc.property(
    events,
    partition,
    partition,
    fc.boolean(),
    (rows, early, late, directed) => {
      const graph = graphOf([...'abcdef'], rows, { directed });
      const windows = [
        { start: -3, end: 100, assignments: early },
        { start: 100, end: 203, assignments: late },
      ];
      const clustering = { graph, result: { windows, changes: [] }, dates: directed };
      const { communities, ties } = profileCommunities(clustering);
      const ends = rows.map(([source, target], at) =>
        [source, target].map((node) => (graph.times[at] < 100 ? early : late)[node]),
      );
      for (const { id, size, events, first } of communities) {
        expect(size).toBe(
          Math.max(...[early, late].map((each) => each.filter((other) => other === id).length)),
        );
        expect(events).toBe(ends.filter((pair) => pair.includes(id)).length);
        expect(first).toBe(graph.times[ends.findIndex((pair) => pair.includes(id))]);
      }
      const listed = rowsOf(tieRows(ties)).flatMap(([from, to, count]) =>
        Array(count).fill(`${from},${to}`),
      );
      const counted = ends
        .filter((pair) => !pair.includes(-1))
        .map((pair) => String(directed ? pair : pair.toSorted()));
      expect(listed.sort()).toEqual(counted.sort());
      expect(openingOf(clustering)).not.toMatch(/NaN|Infinity|undefined|–/);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 60 });
});
