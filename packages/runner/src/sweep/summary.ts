import { deviation, groups, mean } from 'd3-array';
import type { Measures } from './cell.ts';
import type { Position } from './grid.ts';
import { type Interval, tTest } from './student.ts';

/** A cell that has ended: it has `measures` or an `error`. */
export interface CellResult {
  readonly position: Position;
  readonly seed: number;
  readonly measures?: Measures;
  readonly error?: string;
}

/** A paired t-test over the seeds that two rows share. */
export interface Comparison {
  /** The mean difference. */
  readonly mean: number;
  readonly interval: Interval;
  readonly p: number;
}

/** The cells that differ only in their seed. All but the mean take two seeds. */
export interface SummaryRow {
  readonly position: Position;
  readonly finished: number;
  readonly failed: number;
  readonly mean: Measures;
  /** The sample standard deviation. */
  readonly deviation: Measures;
  /** The mean's 95% confidence interval. */
  readonly interval: Record<string, Interval>;
  /** This row less the first row of the same data. That row has none. */
  readonly versusFirst: Record<string, Comparison>;
}

export const namesIn = (records: (object | undefined)[]): string[] => [
  ...new Set(records.flatMap((record) => Object.keys(record ?? {}))),
];

function summariseRow(cells: CellResult[], first: CellResult[]): SummaryRow {
  const finished = cells.filter(({ measures }) => measures);
  const names = namesIn(finished.map(({ measures }) => measures));
  const firstBySeed = new Map(first.map(({ seed, measures }) => [seed, measures]));
  const measured = (cell: CellResult, name: string) => cell.measures?.[name] ?? NaN;
  const gain = (cell: CellResult, name: string) =>
    measured(cell, name) - (firstBySeed.get(cell.seed)?.[name] ?? NaN);
  const byName = <T>(statistic: (values: number[]) => T | undefined, read = measured) =>
    Object.fromEntries(
      names.flatMap((name) => {
        const value = statistic(finished.map((cell) => read(cell, name)).filter(Number.isFinite));
        return value === undefined ? [] : [[name, value]];
      }),
    ) as Record<string, T>;
  return {
    position: cells[0].position,
    finished: finished.length,
    failed: cells.length - finished.length,
    mean: byName<number>(mean),
    deviation: byName<number>(deviation),
    interval: byName((values) => tTest(values)?.interval),
    versusFirst: cells === first ? {} : byName(tTest, gain),
  };
}

export function summarise(results: CellResult[]): SummaryRow[] {
  const byData = groups(
    results,
    ({ position }) => position.data,
    ({ position }) => JSON.stringify(position),
  );
  return byData.flatMap(([, rows]) => rows.map(([, cells]) => summariseRow(cells, rows[0][1])));
}
