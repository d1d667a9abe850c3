import type { TimeFormat } from '../options.ts';
import type { Table } from '../table/table.ts';

const UNITS = {
  ms: { perSecond: 1e3, name: 'milliseconds' },
  us: { perSecond: 1e6, name: 'microseconds' },
  ns: { perSecond: 1e9, name: 'nanoseconds' },
} as const;

/** The spreadsheet day of 1 January 1970. */
const SERIAL_EPOCH = 25_569;

/** The end of the year 9999. */
const LAST_SECOND = 253_402_300_799;

/** From 1979 to 2100, in seconds. */
const isUnixSeconds = (value: number) => value >= 3e8 && value <= 4.11e9;

const findUnit = (value: number) =>
  (['ms', 'us', 'ns'] as const).find((unit) => isUnixSeconds(value / UNITS[unit].perSecond));

/** Whether all numbers in the range are Unix times in one unit. */
export function isUnixRange(least: number, most: number): boolean {
  if (isUnixSeconds(least)) return isUnixSeconds(most);
  return findUnit(least) !== undefined && findUnit(least) === findUnit(most);
}

/** Tells from their size whether numbers are dates in disguise. */
function findTimeFormat(times: Float64Array, table: Table, column: number): TimeFormat {
  let [least, most] = [Infinity, -Infinity];
  for (let row = 0; row < times.length; row++) {
    least = Math.min(least, times[row]);
    most = Math.max(most, times[row]);
  }
  const where = table.describeColumn(column);
  const unit = findUnit(most);
  if (unit && unit === findUnit(least)) {
    table.note(`${where} is read as Unix ${UNITS[unit].name}, and turned into seconds.`);
    return unit;
  }
  if (
    unit &&
    isUnixSeconds(least) &&
    times.every((t) => isUnixSeconds(t) || findUnit(t) === unit)
  ) {
    throw table.refuse(
      `${where} mixes Unix seconds (${least}) and ${UNITS[unit].name} (${most}). Use one unit, or pass --time-format number to keep the numbers as they are.`,
    );
  }
  if (isUnixRange(least, most)) return 'date';
  const name = table.header?.[column] ?? '';
  // From 1982 to 2050, as a spreadsheet counts days.
  if (name === '' || least < 30_000 || most > 55_000) return 'number';
  if (/date|datum|fecha/i.test(name)) {
    table.note(`${where} is read as a spreadsheet's date numbers, and turned into Unix seconds.`);
    return 'serial';
  }
  table.note(
    `${where} is kept as numbers. If they are a spreadsheet's dates, pass --time-format serial.`,
  );
  return 'number';
}

/** Turns the times into Unix seconds, in place, unless they are plain numbers. */
function convertTimes(times: Float64Array, format: TimeFormat): void {
  if (format === 'number' || format === 'date') return;
  for (let row = 0; row < times.length; row++) {
    // A spreadsheet's fractions of a day are good to the millisecond.
    times[row] =
      format === 'serial'
        ? Math.round((times[row] - SERIAL_EPOCH) * 86_400_000) / 1000
        : times[row] / UNITS[format].perSecond;
  }
}

/** Turns dates in disguise into Unix seconds, in place. Returns the format for later files. */
export function settleUnit(
  times: Float64Array,
  table: Table,
  column: number,
  given?: TimeFormat,
): TimeFormat {
  const isOpen = given === undefined || given === 'date';
  const format = isOpen ? findTimeFormat(times, table, column) : given;
  if (given === 'date' && format === 'number') {
    throw table.refuse(
      `dates are expected in ${table.describeColumn(column)}, but it has numbers such as ${times[0]}. Say what they are with --time-format.`,
    );
  }
  convertTimes(times, format);
  if (!isOpen && format !== 'number' && times.some((time) => Math.abs(time) > LAST_SECOND)) {
    throw table.refuse(
      `${table.describeColumn(column)} has numbers that are too large to be dates under --time-format ${format}.`,
    );
  }
  // A later file may spell its dates another way.
  return isOpen && format !== 'number' && format !== 'serial' ? 'date' : format;
}
