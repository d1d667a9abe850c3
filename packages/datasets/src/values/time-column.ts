import { InputError } from '@driftgraph/core';
import type { DateOrder, TimedOptions } from '../options.ts';
import type { Row } from '../table/row.ts';
import type { Problem, Table } from '../table/table.ts';
import { quote } from '../wording.ts';
import { isClock, parseDate } from './dates.ts';
import { kindOf } from './kind.ts';
import { NumberColumn } from './number-column.ts';
import { anyReading } from './numbers.ts';
import { settleUnit } from './time-units.ts';
import { ValueColumn } from './value-column.ts';

const ORDERS = ['dmy', 'mdy', 'ymd'] as const;
const FIRST_PART = ['day', 'month', 'year'];

type TimeLayout = Pick<TimedOptions, 'timeFormat' | 'dateOrder' | 'decimal'>;

/** Whether most cells are dates, or nearly all are numbers such as 20240301. */
function holdsDates(texts: string[]): boolean {
  const kinds = texts.map(kindOf);
  const count = (...some: string[]) => kinds.filter((kind) => some.includes(kind)).length;
  const [dates, numbers] = [count('date'), count('number', 'large')];
  if (dates !== numbers) {
    const distinct = [...new Set(texts.filter((_, index) => kinds[index] !== 'text'))];
    const valid = distinct.filter((text) => !Number.isNaN(anyReading(parseDate(text))));
    // Plain numbers that happen to start as years do are seldom all real dates.
    return dates > numbers || valid.length >= 0.75 * distinct.length;
  }
  return kinds.find((kind) => kind !== 'text') === 'date';
}

/** The times of events or facts: numbers, or dates as Unix seconds. */
export class TimeColumn {
  readonly #values: ValueColumn<Float64Array>;
  readonly #columns: readonly number[];
  readonly #options: TimedOptions;
  #clockOnly = false;

  /** Several columns, such as a date and a time of day, are read as one. */
  constructor(table: Table, columns: readonly number[], options: TimedOptions) {
    this.#columns = columns;
    this.#options = options;
    const { timeFormat, dateOrder, decimal } = options;
    const texts = table.sample.map((row) => this.#textOf(row));
    const isDate = (timeFormat ?? 'date') === 'date' && holdsDates(texts);
    this.#clockOnly = 2 * texts.filter(isClock).length > texts.length;
    const ways = dateOrder ? [ORDERS.indexOf(dateOrder)] : [0, 1, 2];
    this.#values = isDate
      ? new ValueColumn(Float64Array, parseDate, ways)
      : new NumberColumn(Float64Array, decimal);
  }

  #textOf({ cells }: Row): string {
    const columns = this.#columns;
    if (columns.length === 1) return cells[columns[0]] ?? '';
    return columns
      .map((column) => cells[column] ?? '')
      .join(' ')
      .trim();
  }

  push(row: Row): Problem | undefined {
    const values = this.#values;
    const value = this.#textOf(row);
    const column = this.#columns[0];
    const time = values.push(value, row.line);
    // Among dates, a bare time of day would land in 1970.
    if (Math.abs(time) < 172_800 && !this.#clockOnly && !(values instanceof NumberColumn)) {
      if (isClock(value)) return { column, value, fault: 'has no date' };
    }
    return Number.isNaN(time) ? { column, value, fault: this.#explain(value) } : undefined;
  }

  #explain(text: string): string {
    const values = this.#values;
    const kind = kindOf(text);
    const hint =
      (this.#options.timeFormat ?? 'date') !== 'date'
        ? 'as --time-format says'
        : 'as the other times are';
    if (values instanceof NumberColumn) {
      return values.explain(text, kind === 'date' ? `a number, ${hint}` : 'a number or a date');
    }
    if (!values.conflicts(text)) {
      return kind === 'text' ? 'is not a number or a date' : `is not a date, ${hint}`;
    }
    const { settler } = values;
    const reason = settler
      ? `${quote(settler.text)} on line ${settler.line} has`
      : '--date-order says';
    return `does not have the ${FIRST_PART[values.ways[0]]} first, as ${reason}`;
  }

  truncate(length: number): void {
    this.#values.truncate(length);
  }

  finish(table: Table): { times: Float64Array; layout: TimeLayout } {
    const values = this.#values;
    if (!(values instanceof NumberColumn)) {
      const { times, dateOrder } = this.#settleOrder(table);
      return { times, layout: { timeFormat: 'date', dateOrder } };
    }
    const times: Float64Array = values.finish(table);
    const timeFormat = settleUnit(times, table, this.#columns[0], this.#options.timeFormat);
    return { times, layout: { timeFormat, decimal: values.decimal } };
  }

  #settleOrder(table: Table): { times: Float64Array; dateOrder?: DateOrder } {
    const { candidates, ways, doubt, settler } = this.#values;
    const spanOf = (times: Float64Array) =>
      times.reduce((a, b) => Math.max(a, b)) - times.reduce((a, b) => Math.min(a, b));
    // Read year first, the days of 25/03/24 and 14/03/24 would lie years apart.
    const isDayFirst =
      ways.join() === '0,2' &&
      candidates.length > 1 &&
      2 * spanOf(candidates[0]) < spanOf(candidates[1]);
    if (candidates.length > 1 && doubt && !isDayFirst) {
      const parts = ways.map((way) => `the ${FIRST_PART[way]}`).join(' or ');
      const flags = ways.map((way) => `--date-order ${ORDERS[way]}`).join(' or ');
      throw new InputError(
        `${table.place(doubt.line)}: ${quote(doubt.text)} could have ${parts} first, and no other row settles it. Pass ${flags}.`,
      );
    }
    if (ways.length > 1 && !isDayFirst) return { times: candidates[0] };
    if (settler)
      table.note(`dates have the ${FIRST_PART[ways[0]]} first, as in ${quote(settler.text)}.`);
    return { times: candidates[0], dateOrder: ORDERS[ways[0]] };
  }
}
