import type { Row } from '../table/row.ts';
import { isClock, isDuration } from '../values/dates.ts';
import { isDate, isMissing, kindOf } from '../values/kind.ts';
import { anyReading, parseNumber } from '../values/numbers.ts';
import { isUnixRange, rangeOf } from '../values/time-units.ts';

/** What some rows show of one column. Missing values are passed over. */
export interface Profile {
  readonly kind: 'empty' | 'text' | 'whole' | 'fraction' | 'unix' | 'date' | 'clock';
  readonly cells: readonly string[];
  readonly distinct: ReadonlySet<string>;
  readonly least: number;
  readonly most: number;
  /** It never falls or never rises, and is not constant. */
  readonly sorted: boolean;
}

const KIND_SAMPLE = 200;

/** The times in one of Gephi's sets or a list, such as `<[2010, 2011]>`; of intervals, the starts. */
export function timesIn(cell: string, areIntervals = false): string[] {
  if (cell[0] !== '<' && cell[0] !== '[') return [cell];
  const groups = [...cell.matchAll(/[[(]([^[\]()]+)[\])]/g)].map(([, inner]) => inner.split(','));
  const times = groups.flatMap((group) => (areIntervals || groups.length > 1 ? group[0] : group));
  return times.length > 0 ? times.map((time) => time.replace(/["']/g, '').trim()) : [cell];
}

export function profileColumn(rows: readonly Row[], column: number): Profile {
  const cells = rows.map((row) => row.cells[column] ?? '');
  const distinct = new Set(cells);
  for (const cell of distinct) if (isMissing(cell)) distinct.delete(cell);
  const filled = cells.filter((cell) => distinct.has(cell));
  const some = filled.slice(0, KIND_SAMPLE).map((cell) => timesIn(cell)[0]);
  const isMostly = (test: (cell: string) => boolean) => 2 * some.filter(test).length >= some.length;
  const other = { cells, distinct, least: NaN, most: NaN, sorted: false };
  if (some.length === 0) return { ...other, kind: 'empty' };
  if (!isMostly((cell) => kindOf(cell) !== 'text')) return { ...other, kind: 'text' };
  if (isMostly((cell) => kindOf(cell) === 'date') || some.every(isDate)) {
    return { ...other, kind: isMostly(isClock) || isMostly(isDuration) ? 'clock' : 'date' };
  }
  const values = filled.map((cell) => anyReading(parseNumber(cell))).filter(Number.isFinite);
  const [least, most] = rangeOf(values);
  const [rises, falls] = [1, -1].map((sign) =>
    values.some((value, row) => sign * (value - values[row - 1]) > 0),
  );
  const plain = values.every(Number.isInteger) ? 'whole' : 'fraction';
  const kind = isUnixRange(least, most) ? 'unix' : plain;
  return { kind, cells, distinct, least, most, sorted: rises !== falls };
}

export const isDated = ({ kind }: Profile): boolean => kind === 'date' || kind === 'unix';

export const isNumeric = ({ kind }: Profile): boolean => kind === 'whole' || kind === 'fraction';

/** Marks out of five or ten. */
export const isRating = (profile: Profile): boolean =>
  isNumeric(profile) && profile.least >= 0 && profile.most <= 10 && profile.distinct.size <= 21;

/** Times of day with no colon, such as 0930 or 143000. */
export const isBareClock = ({ distinct }: Profile): boolean =>
  [...distinct].every((cell) => /^(?:\d|(?:[01]?\d|2[0-4])?(?:[0-5]\d){1,2})$/.test(cell)) &&
  2 * [...distinct].filter((cell) => cell.length > 2).length > distinct.size;

/** How many values two columns have in common, as the two ends of events do. A copy has none. */
export function countShared(a: Profile, b: Profile): number {
  let [shared, equal] = [0, 0];
  for (const value of a.distinct) if (b.distinct.has(value)) shared++;
  const rows = shared > 0 ? Math.min(a.cells.length, KIND_SAMPLE) : 0;
  for (let row = 0; row < rows; row++) if (a.cells[row] && a.cells[row] === b.cells[row]) equal++;
  return rows > 1 && 2 * equal > rows ? 0 : shared;
}
