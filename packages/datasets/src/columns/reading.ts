import type { InputError } from '@driftgraph/core';
import type { ColumnName } from '../options.ts';
import type { Table } from '../table/table.ts';
import { quote, quoteSome } from '../wording.ts';
import { nameColumn } from './given-columns.ts';

/** What a table's columns are for, as places from 0. Facts have a relation. */
export interface Reading {
  readonly source: number;
  readonly target: number;
  /** Several are joined, as a date and a time of day are. */
  readonly time: readonly number[];
  readonly relation?: number;
  readonly weight?: number;
  /** Whether the names say that the two ends are one kind of thing, or two. */
  readonly kinds?: 1 | 2;
}

const MOST_READINGS = 5;
const MOST_SHOWN = 60;

export const columnsOf = ({ source, relation, target, time, weight }: Reading): number[] =>
  [source, relation ?? [], target, time, weight ?? []].flat();

/** The reading as the option `columns` would give it. */
export function nameReading(
  { source, relation, target, time, weight }: Reading,
  name: (column: number) => ColumnName,
): ColumnName[] {
  const names = (...columns: (number | undefined)[]) =>
    columns.flatMap((column) => (column === undefined ? [] : name(column)));
  const when = time.length > 1 ? names(...time).join('+') : name(time[0]);
  return [...names(source, relation, target), when, ...names(weight)];
}

/** The flag, with positions for the names that a shell would need quoted. */
export function columnsFlag(table: Table, reading: Reading): string {
  const name = (column: number) =>
    /^[\w.]+$/.exec(`${nameColumn(table, column)}`)?.[0] ?? column + 1;
  return `--columns ${nameReading(reading, name)}`;
}

export function describeReading(table: Table, reading: Reading): string {
  const { source, relation, target, time, weight } = reading;
  const name = (column: number) => table.describeColumn(column);
  const when = `time ${time.map(name).join(' with ')}`;
  return relation === undefined
    ? `source is ${name(source)}, target ${name(target)}, ${when}${weight === undefined ? '' : `, weight ${name(weight)}`}`
    : `subject is ${name(source)}, relation ${name(relation)}, object ${name(target)}, ${when}`;
}

/** Stops with the first rows, on their side, and the flag for each reading that remains. */
export function askForColumns(
  table: Table,
  reason: string,
  readings: readonly Reading[] = [],
): InputError {
  const rows = table.sample.slice(0, 3);
  const shown = Array.from({ length: table.width }, (_, column) => {
    const name = table.header?.[column] ? ` ${quote(table.header[column])}` : '';
    const cells = rows.map(({ cells }) => cells[column] ?? '');
    return cells.some(Boolean) ? `  ${column + 1}${name}: ${quoteSome(cells)}` : [];
  }).flat();
  const roles = table.noun === 'fact' ? 'subject, the relation, the object' : 'source, the target';
  const flags = readings
    .slice(0, MOST_READINGS)
    .map((reading) => `\n  ${columnsFlag(table, reading)}    # ${describeReading(table, reading)}`);
  return table.refuse(
    `${reason} The first rows have, by column:\n${shown.slice(0, MOST_SHOWN).join('\n')}\nName the ${roles} and the time with --columns${flags.length > 0 ? `, such as:${flags.join('')}` : '.'}`,
  );
}
