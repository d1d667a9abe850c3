import { symbol, symbolsFill } from 'd3-shape';
import type { VNode } from 'preact';
import { CHARACTER_WIDTH } from './axes.tsx';

const LINE_HEIGHT = 18;

/** Series are told apart by shape as well as by colour. */
export const markerPath = (series: number): string =>
  symbol(symbolsFill[series % symbolsFill.length], 44)() as string;

/** Entries in rows from `left` to `right`. A single series needs no legend. */
export function legendOf(
  series: readonly { name: string; colour: string; path?: string }[],
  left: number,
  right: number,
): { legend?: VNode; height: number } {
  if (series.length < 2) return { height: 0 };
  let [x, y] = [left, 12];
  const entries = series.map(({ name, colour, path = 'M-4-4h9v9h-9z' }) => {
    const width = 28 + name.length * CHARACTER_WIDTH;
    if (x > left && x + width > right) [x, y] = [left, y + LINE_HEIGHT];
    x += width;
    return (
      <g transform={`translate(${x - width + 4} ${y - 4})`}>
        <path d={path} fill={colour} />
        <text x={10} y={4}>
          {name}
        </text>
      </g>
    );
  });
  return { legend: <g>{entries}</g>, height: y + 6 };
}
