import type { TableOptions } from '../options.ts';
import type { Table } from '../table/table.ts';
import { isMissing } from '../values/kind.ts';

/** Gives the id in a cell, or nothing if the cell holds none. */
export type IdReader = (cell: string | undefined) => string | undefined;

const WHOLE = /^-?\d+(?:\.0+)?$/;
const DECIMAL = /^-?\d+\.\d+$/;

const startsWithDigit = (cell: string) => cell.charCodeAt(0) >= 48 && cell.charCodeAt(0) <= 57;

const asText: IdReader = (cell) => cell;
const withoutPoint: IdReader = (cell) =>
  cell?.charCodeAt(cell.length - 1) === 48 && cell.includes('.') && WHOLE.test(cell)
    ? cell.slice(0, cell.indexOf('.'))
    : cell;

/** What to pass as `decimalIds`, to read another file about the nodes with these ids. */
export const hasDecimalIds = (ids: readonly string[]): boolean =>
  ids.some((id) => id.includes('.') && DECIMAL.test(id));

/**
 * Reads the ids in some columns. Where they are all whole numbers, "NaN" is a gap rather than a
 * node. Such a gap also makes pandas write its column as 1.0, 2.0, which are the nodes 1 and 2.
 */
export function idReader(
  table: Table,
  columns: readonly number[],
  { decimalIds }: TableOptions,
): IdReader {
  const samples = columns.map((column) =>
    table.sample.map(({ cells }) => cells[column] ?? '').filter((cell) => !isMissing(cell)),
  );
  const isWhole = (cells: string[]) => cells.length > 0 && cells.every((cell) => WHOLE.test(cell));
  const keepsPoints =
    decimalIds ??
    (!samples.some(isWhole) || hasDecimalIds(samples.flat().filter((cell) => !WHOLE.test(cell))));
  const read = keepsPoints ? asText : withoutPoint;
  if (!samples.every(isWhole)) return read;
  return (cell) => (cell && !startsWithDigit(cell) && isMissing(cell) ? undefined : read(cell));
}
