import type { TimedOptions, TimeFormat } from '../options.ts';
import type { Table } from '../table/table.ts';

const PER_SECOND = { s: 1, ms: 1e3, us: 1e6, ns: 1e9 };
const UNIT_NAMES = { s: 'seconds', ms: 'milliseconds', us: 'microseconds', ns: 'nanoseconds' };

/** A spreadsheet's days as Unix seconds. Their fractions are good to the millisecond. */
export const fromSerial = (days: number): number => Math.round((days - 25_569) * 86_400_000) / 1000;

/** From 1982 to 2050, as a spreadsheet counts days. */
export const isSerialRange = (least: number, most: number): boolean =>
  least >= 30_000 && most <= 55_000;

export const DATE_WORD: RegExp = /date|datum|fecha/i;

/** The end of the year 9999. */
const LAST_SECOND = 253_402_300_799;

/** The unit in which a number is a Unix time from 1979 to 2100. */
const unitOf = (value: number) =>
  (['s', 'ms', 'us', 'ns'] as const).find(
    (unit) => value >= 3e8 * PER_SECOND[unit] && value <= 4.11e9 * PER_SECOND[unit],
  );

/** Whether all numbers in the range are Unix times in one unit. */
export const isUnixRange = (least: number, most: number): boolean =>
  unitOf(least) !== undefined && unitOf(least) === unitOf(most);

export function rangeOf(values: ArrayLike<number>): [least: number, most: number] {
  let least = Infinity;
  let most = -Infinity;
  for (let at = 0; at < values.length; at++) {
    if (values[at] < least) least = values[at];
    if (values[at] > most) most = values[at];
  }
  return [least, most];
}

/** Tells from their size whether numbers are dates in disguise. */
function findTimeFormat(times: Float64Array, table: Table, column: number): TimeFormat {
  const [least, most] = rangeOf(times);
  const where = table.describeColumn(column);
  const [low, unit] = [unitOf(least), unitOf(most)];
  if (unit && unit === low) {
    if (unit !== 's') table.note(`${where} is read as Unix ${UNIT_NAMES[unit]}.`);
    return unit;
  }
  if (unit && low && times.every(unitOf)) {
    throw table.refuse(
      `${where} mixes Unix ${UNIT_NAMES[low]} (${least}) and ${UNIT_NAMES[unit]} (${most}). Use one unit.`,
    );
  }
  const name = table.header?.[column] ?? '';
  if (name === '' || !isSerialRange(least, most)) return 'number';
  const isDate = DATE_WORD.test(name);
  table.note(
    isDate
      ? `${where} is read as a spreadsheet's date numbers.`
      : `${where} is kept as numbers. If they are a spreadsheet's dates, pass --time-format serial.`,
  );
  return isDate ? 'serial' : 'number';
}

/** Turns dates in disguise into Unix seconds, in place. Returns the format for later files. */
export function settleUnit(
  times: Float64Array,
  table: Table,
  column: number,
  { timeFormat: given, first }: TimedOptions,
): TimeFormat {
  const isOpen = given === undefined || given === 'date';
  const format = isOpen ? findTimeFormat(times, table, column) : given;
  const where = table.describeColumn(column);
  if (given === 'date' && format === 'number') {
    throw table.refuse(
      `dates are expected in ${where}, but it has numbers such as ${times[0]}. In place of date, ${first ? 'give --time-format' : 'name'} their unit (s, ms, us, ns or serial), or number.`,
    );
  }
  if (format === 'number' || format === 'date') return format;
  for (let row = 0; row < times.length && format !== 's'; row++) {
    times[row] = format === 'serial' ? fromSerial(times[row]) : times[row] / PER_SECOND[format];
  }
  if (!isOpen && times.some((time) => Math.abs(time) > LAST_SECOND)) {
    throw table.refuse(`${where} has numbers that are too large to be dates in ${format}.`);
  }
  // A later file may spell its dates another way.
  return isOpen && format !== 'serial' ? 'date' : format;
}
