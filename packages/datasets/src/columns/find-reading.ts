import type { ColumnName, FirstFile, Source, TimedOptions } from '../options.ts';
import { withTable } from '../table/open-table.ts';
import type { Table } from '../table/table.ts';
import { hasTwoKinds, readByNames } from './by-names.ts';
import { readByValues } from './by-values.ts';
import * as given from './given-columns.ts';
import { votePair } from './names.ts';
import { askForColumns, columnsOf, nameReading, type Reading } from './reading.ts';

/** The first line of a KONECT file, which has `u v weight t`. */
const KONECT = /^%\s*(sym|asym|bip)\b/;

/** Opens a table of events or of facts. */
export function withTimedTable<T>(
  source: Source,
  noun: 'event' | 'fact',
  options: TimedOptions,
  use: (table: Table) => Promise<T>,
): Promise<T> {
  const names = given.namesAmong(options.columns ?? options.first?.columns);
  const kind = { noun, leastWidth: noun === 'fact' ? 4 : 3, names, header: options.header };
  return withTable(source, kind, options, use);
}

/**
 * The columns that were given, or else saved. Positions that were saved from a file with no header
 * give way to a later file's own names.
 */
export const columnsFor = (
  table: Table,
  { columns, first, header }: TimedOptions,
): readonly ColumnName[] | undefined =>
  columns ?? (!header && table.hasOwnNames ? undefined : first?.columns);

function readAsGiven(table: Table, columns: readonly ColumnName[]): Reading {
  const place = (index: number) => given.findColumn(table, columns[index]);
  const timeAt = (index: number) => given.findTimeColumns(table, columns[index]);
  if (table.noun === 'fact') {
    if (columns.length === 4) {
      return { source: place(0), relation: place(1), target: place(2), time: timeAt(3) };
    }
    throw table.refuse('--columns takes the subject, the relation, the object and the time.');
  }
  if (columns.length < 3 || columns.length > 4) {
    throw table.refuse('--columns takes the source, the target, the time and perhaps a weight.');
  }
  const [source, target, header] = [place(0), place(1), table.header ?? []];
  const [one = '', other = ''] = [header[source], header[target]];
  const isPaired = votePair(one, other, header) + votePair(other, one, header) > 0;
  const kinds = hasTwoKinds(one, other) ? 2 : isPaired ? 1 : undefined;
  return {
    source,
    target,
    time: timeAt(2),
    kinds,
    weight: columns.length > 3 ? place(3) : undefined,
  };
}

/** Finds what each column is for: from the options, the header, or else the values. */
export async function findReading(
  table: Table,
  options: TimedOptions,
  features = 0,
): Promise<Reading> {
  const columns = columnsFor(table, options);
  const konect = table.comments.map((line) => KONECT.exec(line)?.[1]).find(Boolean);
  let reading = columns
    ? readAsGiven(table, columns)
    : table.header && (await readByNames(table, table.header));
  if (!reading && konect && table.noun === 'event') {
    if (table.width < 4) throw askForColumns(table, 'there is no time column.');
    reading = { source: 0, target: 1, weight: 2, time: [3] };
  }
  reading ??= await readByValues(table, Math.max(3, table.width - features));
  given.checkDifferent(table, columnsOf(reading));
  return konect ? { ...reading, kinds: konect === 'bip' ? 2 : 1 } : reading;
}

/** The part of a layout that events and facts have in common. */
export function saveReading(
  table: Table,
  reading: Reading,
  { encoding, delimiter, comments }: TimedOptions,
): TimedOptions & { first: FirstFile } {
  const columns = nameReading(reading, (column) => given.nameColumn(table, column));
  const { header, width } = table;
  return { first: { columns, width }, header, encoding, delimiter, comments };
}
