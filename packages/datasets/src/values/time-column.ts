import { timesIn } from '../columns/profile.ts';
import type { TimedOptions, TimeLayout } from '../options.ts';
import type { Row } from '../table/row.ts';
import type { Problem, Table } from '../table/table.ts';
import { quote } from '../wording.ts';
import { isClock, isDuration, parseDate } from './dates.ts';
import { isDate, kindOf } from './kind.ts';
import { NumberColumn } from './number-column.ts';
import { fromSerial, isSerialRange, rangeOf, settleUnit } from './time-units.ts';
import { ValueColumn } from './value-column.ts';

const ORDERS = ['dmy', 'mdy', 'ymd'] as const;
const FIRST_PART = ['day', 'month', 'year'];

/** Whether most cells are dates, or nearly all are numbers such as 20240301. */
function holdsDates(texts: string[]): boolean {
  const values = texts.filter((text) => kindOf(text) !== 'text');
  const dates = values.filter((text) => kindOf(text) === 'date').length;
  if (2 * dates === values.length) return kindOf(values[0] ?? '') === 'date';
  const distinct = [...new Set(values)];
  // Plain numbers that happen to start as years do are seldom all real dates.
  return 2 * dates > values.length || distinct.filter(isDate).length >= 0.75 * distinct.length;
}

/** Joins the parts of a time: a date or its parts, and then a clock, `0930`, or hours and minutes. */
function timeJoiner(table: Table, columns: readonly number[]): (cells: string[]) => string {
  const [first] = columns;
  if (columns.length === 1) return (cells) => cells[first] ?? '';
  const textsOf = (column = -1) => table.sample.map(({ cells }) => cells[column] ?? '');
  const dateParts = textsOf(first).some((text) => /^\d{4}$/.test(text)) ? 3 : 1;
  const [date, clock] = [columns.slice(0, dateParts), columns.slice(dateParts)];
  const isHour = clock.length > 1 || /hour|^hr?$/i.test(table.header?.[clock[0]] ?? '');
  const digits = textsOf(clock[0]).some((text) => /^\d{5,6}$/.test(text)) ? 6 : 4;
  return (cells) => {
    let time = clock.map((column) => cells[column]?.padStart(2, '0')).join('');
    // A database's times of day come out of pandas as durations.
    time = time.replace(/^0 days /, '');
    if (/^\d+$/.test(time)) {
      time = isHour ? time.padEnd(4, '0') : time.padStart(digits, '0');
      time = time.replace(/\d\d(?=\d)/g, '$&:');
    }
    const day = date.map((column) => cells[column] ?? '').join(' ');
    if (!isSerialRange(Number(day), Number(day))) return `${day} ${time}`.trim();
    const stamp = new Date(1000 * fromSerial(Number(day) + (Number(time) % 1 || 0))).toJSON();
    return time.includes(':') ? `${stamp.slice(0, 10)} ${time}` : stamp;
  };
}

/** The times of events or facts: numbers, or dates as Unix seconds. */
export class TimeColumn {
  readonly values: ValueColumn<Float64Array>;
  readonly #column: number;
  readonly #options: TimedOptions;
  readonly #join: (cells: string[]) => string;
  readonly #offsets = new Set<number>();
  /** Whether the cells are dates, rather than numbers, durations or times of day. */
  readonly #hasDays: boolean;

  constructor(table: Table, columns: readonly number[], options: TimedOptions) {
    this.#column = columns[0];
    this.#options = options;
    this.#join = timeJoiner(table, columns);
    const { timeFormat = 'date', dateOrder, decimal } = options;
    const texts = table.sample.map(({ cells }) => timesIn(this.#join(cells))[0]);
    const isSpelt = timeFormat === 'date' && holdsDates(texts);
    const dayless = texts.filter((text) => isClock(text) || isDuration(text)).length;
    this.#hasDays = isSpelt && 2 * dayless <= texts.length;
    const ways = dateOrder ? [ORDERS.indexOf(dateOrder)] : [0, 1, 2];
    this.values = isSpelt
      ? new ValueColumn(Float64Array, (text) => parseDate(text, this.#offsets), ways)
      : new NumberColumn(Float64Array, decimal);
  }

  push(row: Row): Problem | undefined {
    const value = this.#join(row.cells);
    const column = this.#column;
    const time = this.values.push(value, row.line);
    // Among dates, a bare time of day would land in 1970.
    if (this.#hasDays && Math.abs(time) < 172_800 && isClock(value)) {
      return { column, value, fault: 'has no date' };
    }
    return Number.isNaN(time) ? { column, value, fault: this.#explain(value) } : undefined;
  }

  #explain(text: string): string {
    const { values } = this;
    const isFixed = (this.#options.timeFormat ?? 'date') !== 'date';
    const hint = isFixed ? 'as --time-format says' : 'as the other times are';
    const kind = kindOf(text);
    if (values instanceof NumberColumn) {
      return values.explain(text, kind === 'date' ? `a number, ${hint}` : 'a number or a date');
    }
    const expected = kind === 'text' ? 'a number or a date' : `a date, ${hint}`;
    const trait = `the ${FIRST_PART[values.ways[0]]} first`;
    return values.conflict(text, trait, '--date-order') ?? `is not ${expected}`;
  }

  finish(table: Table): { times: Float64Array; layout: TimeLayout } {
    const { values } = this;
    if (values instanceof NumberColumn) {
      const times: Float64Array = values.finish(table);
      const timeFormat = settleUnit(times, table, this.#column, this.#options);
      const dates = timeFormat !== 'number';
      return { times, layout: { timeFormat, decimal: values.decimal, dates } };
    }
    const { candidates, ways, doubt, settler } = values;
    const spanOf = (times: Float64Array) => rangeOf(times).reduce((least, most) => most - least);
    // Read year first, the days of 25/03/24 and 14/03/24 would lie years apart.
    const isDayFirst =
      ways.join() === '0,2' && 2 * spanOf(candidates[0]) < spanOf(candidates[1] ?? candidates[0]);
    if (candidates.length > 1 && doubt && !isDayFirst) {
      const parts = ways.map((way) => `the ${FIRST_PART[way]}`).join(' or ');
      const flags = ways.map((way) => `--date-order ${ORDERS[way]}`).join(' or ');
      const doubted = `${quote(doubt.text)} could have ${parts} first`;
      throw table.refuse(`${doubted}, and no other row settles it. Pass ${flags}.`, doubt.line);
    }
    const dateOrder = ways.length === 1 || isDayFirst ? ORDERS[ways[0]] : undefined;
    if (dateOrder && settler) {
      table.note(`dates have the ${FIRST_PART[ways[0]]} first, as in ${quote(settler.text)}.`);
    }
    const [offset, ...others] = this.#offsets;
    const utcOffset = others.length === 0 && Number.isFinite(offset) ? offset : undefined;
    const dates = this.#hasDays;
    return { times: candidates[0], layout: { timeFormat: 'date', dateOrder, dates, utcOffset } };
  }
}
