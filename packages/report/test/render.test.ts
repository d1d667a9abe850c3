import { type Chart, renderChart, renderReport } from '@driftgraph/report';
import fc from 'fast-check';
import { expect, test } from 'vitest';

const withoutScripts = (page: string) => page.split('<script')[0];
const textOf = (markup: string) =>
  markup
    .replace(/<[^>]*>/g, ' ')
    .replace(/\s+/g, ' ')
    .trim();
const graphOf = (ids: string[], events: number[][]) => ({
  ids,
  sources: Int32Array.from(events, ([source]) => source),
  targets: Int32Array.from(events, ([, target]) => target),
  times: Float64Array.from(events, ([, , time]) => time).sort(),
});

test('the table gives each cluster’s size, share within and central members', () => {
  const pairs = [
    [0, 1],
    [1, 2],
    [1, 2],
    [2, 3],
    [3, 4],
  ];
  const graph = graphOf(
    [...'abcde'],
    pairs.map((pair, time) => [...pair, time]),
  );
  const result = { assignments: Int32Array.of(0, 0, 0, 1, 1) };
  const page = renderReport({ title: 'Five', clustering: { graph, result } });
  const rows = page.match(/<tr data-cluster.*?<\/tr>/gs)?.map(textOf);
  expect(rows).toEqual(['0 3 86% b c a', '1 2 67% d e']);
  expect(page).toContain('80% of all events stay within a cluster');
});

test('any clustering gives a page in which every number is finite', () => {
  const event = fc.tuple(fc.nat(5), fc.nat(5), fc.integer({ min: -3, max: 200 }));
  const clusters = fc.array(fc.nat(7), { minLength: 6, maxLength: 6 });
  const events = fc.array(event, { minLength: 1, maxLength: 90, size: 'max' });
  const property = fc.property(events, clusters, fc.boolean(), (rows, given, dates) => {
    const graph = graphOf([...'abcdef'], rows);
    const assignments = Int32Array.from(given);
    const windows = [-3, 100].map((start) => ({ start, end: start + 103, assignments }));
    for (const result of [{ assignments }, { windows, changes: [] }]) {
      const page = renderReport({ title: 'Any', clustering: { graph, result, dates } });
      expect(withoutScripts(page)).not.toMatch(/NaN|Infinity|undefined/);
      expect(page).not.toMatch(/"(x|y|radius|height)":null/);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});

test('bars start at zero, so that their heights are in proportion', () => {
  const svg = renderChart({ kind: 'bar', title: 'Bars', series: [{ name: 'a', y: [30, 90] }] });
  const [low, high] = [...svg.matchAll(/height="([\d.]+)" rx="1.5"/g)].map((match) => +match[1]);
  expect(high / low).toBeCloseTo(3, 2);
});

test('ticks are round numbers, powers of ten, or the firsts of months', () => {
  const ticks = (x: number[], axis: Chart['x']) => {
    const series = [{ name: 'a', x, y: [1, 2] }];
    const svg = renderChart(
      { kind: 'line', title: '', series, x: axis, y: { hidden: true } },
      { width: 420 },
    );
    return textOf(svg.split('</style>')[1]).replace(/ a: .*/, '');
  };
  expect(ticks([0.08, 0.61], {})).toBe('0.1 0.2 0.3 0.4 0.5 0.6');
  expect(ticks([1, 1000], { log: true })).toBe('1 10 100 1,000');
  const seconds = ['2023-12-20', '2024-03-10'].map((day) => Date.parse(day) / 1000);
  expect(ticks(seconds, { dates: true })).toBe('2024-01 2024-02 2024-03');
});

test('charts leave out values that they cannot place', () => {
  const values = fc.array(
    fc.constantFrom(0, 1, 1 + 2 ** -52, -2, 1e-9, 1e12, Number.NaN, Infinity),
    { maxLength: 4 },
  );
  const kinds = fc.constantFrom<Chart['kind']>('line', 'bar', 'scatter', 'area');
  const property = fc.property(kinds, values, fc.boolean(), (kind, y, log) => {
    const svg = renderChart({ kind, title: 'Any', series: [{ name: 'a', y }], y: { log } });
    expect(svg).not.toMatch(/NaN|Infinity/);
  });
  fc.assert(property, { seed: 1, numRuns: 400 });
});
