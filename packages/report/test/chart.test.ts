import { type Chart, renderChart } from '@driftgraph/report';
import fc from 'fast-check';
import { expect, test } from 'vitest';

const textOf = (markup: string) =>
  markup
    .replace(/<[^>]*>/g, ' ')
    .replace(/\s+/g, ' ')
    .trim();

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
      { width: 480 },
    );
    return textOf(svg.split('</style>')[1]).replace(/ a: .*/, '');
  };
  expect(ticks([0.08, 0.61], {})).toBe('0.1 0.2 0.3 0.4 0.5 0.6');
  expect(ticks([1, 10_000], { log: true })).toBe('1 10 100 1,000 10,000');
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
