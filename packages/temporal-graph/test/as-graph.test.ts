import { asGraph, graphFromEvents } from '@driftgraph/temporal-graph';
import { expect, test } from 'vitest';

const events = [{ source: 'ann', target: 'bo', time: 1 }];
const graph = graphFromEvents(events);

test('a graph stays itself, and events become one', () => {
  expect(asGraph('fit', graph)).toBe(graph);
  expect(asGraph('fit', events)).toEqual(graph);
  expect(asGraph('fit', events, true).directed).toBe(true);
});

test.each([
  ['calls.csv', 'not "calls.csv". Read a file with readEvents'],
  [Promise.resolve(graph), 'not a Promise. Await it first.'],
  [{ graph }, 'not an Object. Pass its `graph`.'],
  [null, 'fit takes a graph or an array of { source, target, time }, not null.'],
])('anything else is refused with a remedy', (input, message) => {
  expect(() => asGraph('fit', input)).toThrow(message);
});
