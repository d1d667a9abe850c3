import type { Row } from '../table/row.ts';
import { isClock, parseDate } from '../values/dates.ts';
import { kindOf } from '../values/kind.ts';
import { anyReading, parseNumber } from '../values/numbers.ts';
import { isUnixRange } from '../values/time-units.ts';

/** How much a column's values alone look like times. */
export const TEXT = 0;
export const WHOLE = 1;
export const FRACTIONS = 2;
export const UNIX = 3;
export const DATES = 4;

/** What some rows show of one column. */
export interface Profile {
  readonly rank: number;
  readonly cells: readonly string[];
  readonly distinct: ReadonlySet<string>;
  readonly least: number;
  readonly most: number;
  /** It never falls or never rises, and is not constant. */
  readonly sorted: boolean;
  /** It numbers the rows, from 0 or 1. */
  readonly counter: boolean;
  /** It holds times of day. */
  readonly clock: boolean;
}

const KIND_SAMPLE = 200;

export function profileColumn(rows: readonly Row[], column: number): Profile {
  const cells = rows.map((row) => row.cells[column] ?? '');
  const some = cells.slice(0, KIND_SAMPLE);
  const isMostly = (test: (cell: string) => boolean) => 2 * some.filter(test).length >= some.length;
  const isDate = (cell: string) => !Number.isNaN(anyReading(parseDate(cell)));
  const hasValues = isMostly((cell) => kindOf(cell) !== 'text');
  const hasDates = hasValues && (isMostly((cell) => kindOf(cell) === 'date') || some.every(isDate));

  let [least, most, rises, falls, fractions, previous] = [Infinity, -Infinity, 0, 0, 0, NaN];
  for (const cell of hasValues && !hasDates ? cells : []) {
    const value = anyReading(parseNumber(cell));
    if (Number.isNaN(value)) continue;
    least = Math.min(least, value);
    most = Math.max(most, value);
    if (value > previous) rises++;
    if (value < previous) falls++;
    if (!Number.isInteger(value)) fractions++;
    previous = value;
  }
  const numberRank = isUnixRange(least, most) ? UNIX : fractions > 0 ? FRACTIONS : WHOLE;
  const steps = cells.length - 1;
  return {
    rank: hasDates ? DATES : hasValues ? numberRank : TEXT,
    cells,
    distinct: new Set(cells),
    least,
    most,
    sorted: rises > 0 !== falls > 0,
    counter:
      (least === 0 || least === 1) && rises === steps && most - least === steps && !fractions,
    clock: hasDates && isMostly(isClock),
  };
}

/** The share of their values that two columns have in common, from 0 to 1. Node columns share many. */
export function overlap(a: Profile, b: Profile): number {
  let shared = 0;
  for (const value of a.distinct) if (b.distinct.has(value)) shared++;
  return shared / (a.distinct.size + b.distinct.size - shared);
}
