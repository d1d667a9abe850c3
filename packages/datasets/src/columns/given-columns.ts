import type { ColumnName } from '../options.ts';
import type { Table } from '../table/table.ts';
import { quote, quoteSome } from '../wording.ts';
import { simplifyName } from './names.ts';

const isPosition = (name: ColumnName) => /^\d+$/.test(String(name));

/** The header names among the user's columns, which help to find the header line. */
export function namesAmong(columns: readonly ColumnName[] = []): string[] {
  return columns.flatMap((name) => String(name).split('+')).filter((name) => !isPosition(name));
}

/** Says what the columns are, for a message that asks the user to choose. */
export function listColumns(table: Table): string {
  return table.header
    ? `The columns are ${quoteSome(table.header, 12)}.`
    : `There is no header, and the first row is ${quoteSome(table.sample[0].cells)}.`;
}

function matchName(table: Table, name: string): number[] {
  const header = table.header ?? [];
  const matching = (spell: (text: string) => string) =>
    header.flatMap((other, column) => (spell(other) === spell(name) && spell(name) ? column : []));
  const exact = matching((text) => text.normalize());
  return exact.length > 0 ? exact : matching(simplifyName);
}

export function findNamed(table: Table, name: string): number {
  const found = matchName(table, name);
  if (found.length === 1) return found[0];
  const count = found.length === 0 ? 'there is no column' : `${found.length} columns are named`;
  throw table.refuse(`${count} ${quote(name)}. ${listColumns(table)}`);
}

/** The place of a column that the user named, from 0. */
export function findColumn(table: Table, name: ColumnName): number {
  if (!isPosition(name)) return findNamed(table, String(name));
  if (Number(name) >= 1 && Number(name) <= table.width) return Number(name) - 1;
  throw table.refuse(`there is no column ${name}: positions go from 1 to ${table.width}.`);
}

/** A time's columns: one, or several joined as `date+time`. */
export function findTimeColumns(table: Table, name: ColumnName): number[] {
  const parts = matchName(table, String(name)).length > 0 ? [name] : String(name).split('+');
  return parts.map((part) => findColumn(table, part));
}

/** Columns by name, by position, by a range such as `5-8` or `5-`, or by the key of a list. */
export function findColumnList(table: Table, names: readonly ColumnName[]): number[] {
  return names.flatMap((name) => {
    const range = /^(\d+)-(\d*)$/.exec(String(name));
    if (range) {
      const [first, last] = [range[1], range[2] || table.width].map((end) =>
        findColumn(table, end),
      );
      if (last < first) throw table.refuse(`the range of columns ${name} is empty.`);
      return Array.from({ length: last - first + 1 }, (_, offset) => first + offset);
    }
    const items = table.header?.flatMap((key, column) =>
      key.startsWith(`${name}.`) ? column : [],
    );
    return items?.length && matchName(table, String(name)).length === 0
      ? items
      : findColumn(table, name);
  });
}

/** How to name the column again: by its header if that is unique, as columns may be reordered. */
export function nameColumn(table: Table, column: number): ColumnName {
  const name = table.header?.[column];
  const isUsable = name && !/^\d+(?:-\d*)?$|\+/.test(name) && matchName(table, name).length === 1;
  return isUsable ? name : column + 1;
}

export function checkDifferent(table: Table, columns: readonly number[]): void {
  const twice = columns.find((column, index) => columns.indexOf(column) !== index);
  if (twice !== undefined) throw table.refuse(`${table.describeColumn(twice)} is named twice.`);
}
