import { cross, flatRollup, max, pairs, range, sum } from 'd3-array';
import type { Explored } from '../../pack/page-data.ts';
import type { Pair } from '../colours.ts';

/** Beyond these, the smaller communities share one bar. */
const MOST_STACKED = 40;
export const OTHERS = -1;
const GAP = 4;

/** Chains the largest communities end to end, the heaviest exchange first, so that wide ribbons stay short. */
export function stackingOrder(
  largestFirst: readonly { id: number }[],
  { moves, regroupings }: Explored,
): number[] {
  const chainOf = new Map(largestFirst.slice(0, MOST_STACKED).map(({ id }) => [id, [id]]));
  const exchanges = [
    ...regroupings.flatMap(({ from, to, size }) => cross(from, to, (a, b) => [a, b, size])),
    ...flatRollup(
      range(moves.nodes.length),
      ({ length }) => length,
      (move) => moves.from[move],
      (move) => moves.to[move],
    ),
  ];
  for (const [from, to] of exchanges.sort((a, b) => b[2] - a[2])) {
    const [upper, lower] = [chainOf.get(from), chainOf.get(to)];
    if (!upper || !lower || upper === lower) continue;
    if (2 * upper.indexOf(from) < upper.length - 1) upper.reverse();
    if (2 * lower.indexOf(to) > lower.length - 1) lower.reverse();
    upper.push(...lower);
    for (const id of lower) chainOf.set(id, upper);
  }
  return [...new Set(chainOf.values())].flat();
}

/** Gives a community's place in the stack, the place after those for any other, and −1 for none. */
function placesIn(stack: readonly number[]): (community: number) => number {
  const places = new Int32Array((max(stack) ?? 0) + 1).fill(stack.length);
  for (const [place, id] of stack.entries()) places[id] = place;
  return (community) => (community < 0 ? -1 : (places[community] ?? stack.length));
}

function sizesIn(stack: readonly number[], partition: Int32Array): Int32Array {
  const [sizes, placeOf] = [new Int32Array(stack.length + 1), placesIn(stack)];
  for (const community of partition) if (community >= 0) sizes[placeOf(community)]++;
  return sizes;
}

/** The communities whose bars lie side by side in some window. */
export function neighboursInFlow(
  stack: readonly number[],
  partitions: readonly Int32Array[],
): Pair[] {
  return partitions.flatMap((partition) => {
    const sizes = sizesIn(stack, partition);
    return pairs(stack.filter((_, place) => sizes[place] > 0));
  });
}

export interface Bar {
  readonly window: number;
  readonly community: number;
  readonly size: number;
  readonly top: number;
}

export interface Ribbon {
  readonly from: Bar;
  readonly to: Bar;
  readonly size: number;
  /** Its upper edge at each end. */
  readonly tops: readonly [number, number];
}

export interface FlowLayout {
  /** For each of the windows. */
  readonly columns: Bar[][];
  readonly ribbons: Ribbon[];
  readonly height: number;
  /** The height of one node. */
  readonly unit: number;
}

export function layOutFlow(
  stack: readonly number[],
  partitions: readonly Int32Array[],
  windows: readonly number[],
): FlowLayout {
  const [placeOf, width] = [placesIn(stack), stack.length + 1];
  const sizes = windows.map((window) => sizesIn(stack, partitions[window]));
  const countBars = (column: Int32Array) => sum(column, (size) => Math.sign(size));
  const tallest = max(sizes, countBars) ?? 0;
  const height = Math.max(320, 15 * tallest);
  const unit = (height - GAP * tallest) / (max(sizes, (column) => sum(column)) || 1);
  const columns = sizes.map((column, at) => {
    let top = (height - sum(column) * unit - GAP * (countBars(column) - 1)) / 2;
    return Array.from(column, (size, place) => {
      const bar = { window: windows[at], community: stack[place] ?? OTHERS, size, top };
      if (size > 0) top += size * unit + GAP;
      return bar;
    });
  });
  const ribbons = pairs(columns).flatMap(([left, right]) => {
    const [before, after] = [left, right].map(([{ window }]) => partitions[window]);
    const counts = new Int32Array(width * width);
    for (let node = 0; node < before.length; node++) {
      if (before[node] < 0 || after[node] < 0) continue;
      counts[placeOf(before[node]) * width + placeOf(after[node])]++;
    }
    const [leaving, arriving] = [left, right].map((bars) => bars.map(({ top }) => top));
    return [...counts].flatMap((size, cell): Ribbon[] => {
      if (size === 0) return [];
      const [from, to] = [Math.floor(cell / width), cell % width];
      const tops = [leaving[from], arriving[to]] as const;
      leaving[from] += size * unit;
      arriving[to] += size * unit;
      return [{ from: left[from], to: right[to], size, tops }];
    });
  });
  return {
    columns: columns.map((bars) => bars.filter(({ size }) => size > 0)),
    ribbons,
    height,
    unit,
  };
}
