import { findColumnList } from '../columns/given-columns.ts';
import { firstNamed, simplifyName, WEIGHTS } from '../columns/names.ts';
import { columnsFlag, columnsOf, type Reading } from '../columns/reading.ts';
import type { ColumnName, FirstFile } from '../options.ts';
import type { Table } from '../table/table.ts';

/** Features that were given or saved. Under the first file's names, they keep its order. */
export function findGivenFeatures(
  table: Table,
  given: readonly ColumnName[],
  { first, header: firstHeader }: { first?: FirstFile; header?: readonly string[] },
): number[] {
  const columns = findColumnList(table, given);
  const header = table.header?.map(simplifyName) ?? [];
  // A layout in format 1 names no features here. They were in the order of its header.
  const isGiven = (name: string) => columns.includes(header.indexOf(simplifyName(name)));
  const names =
    first?.features ??
    (given.some((name) => /^\d/.test(`${name}`)) ? firstHeader?.filter(isGiven) : []);
  const byName =
    (first && names?.map((name) => (name ? header.indexOf(simplifyName(name)) : -1))) || [];
  return new Set([...byName, -1]).size === columns.length + 1 ? byName : columns;
}

/** Only columns that are named as features count: any other could be a label. */
export function findNamedFeatures(table: Table, taken: readonly number[]): number[] {
  const header = table.header?.map(simplifyName) ?? [];
  const last = header.findLastIndex(Boolean);
  const isFeature = (column: number) =>
    (column >= last && header[last]?.endsWith('features')) ||
    /^(?:edge|event)?feat(?:ures?)?\d+$/.test(header[column] ?? '');
  return Array.from({ length: table.width }, (_, column) => column).filter(
    (column) =>
      !taken.includes(column) &&
      isFeature(column) &&
      table.sample.some(({ cells }) => /^[-+.\d][^[\]]*$/.test(cells[column] ?? '')),
  );
}

/** The column that is named as a weight and has any, though the reading does not use it. */
export function findUnusedWeight(table: Table, reading: Reading): number | undefined {
  const weight = firstNamed(table.header ?? [], WEIGHTS, columnsOf(reading));
  return weight >= 0 && table.sample.some(({ cells }) => cells[weight]) ? weight : undefined;
}

/** Refuses a file in which the first file's columns would miss a weight, or take it for the time. */
export function checkLaterFile(table: Table, first: FirstFile, reading: Reading): void {
  if (!table.hasOwnNames && table.width > first.width) {
    throw table.refuse(
      `there are ${table.width} columns and no header, but the first file had ${first.width}. Name the source, the target, the time and any weight with --columns.`,
    );
  }
  const weight = reading.weight ?? findUnusedWeight(table, reading);
  if (weight === undefined || !first.lacksWeights) return;
  throw table.refuse(
    `${table.describeColumn(weight)} has weights, but the first file had none. To use them, cluster all of the events again. To leave them out, pass ${columnsFlag(table, { ...reading, weight: undefined })}.`,
  );
}
