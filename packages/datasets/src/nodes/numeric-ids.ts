import type { Table } from '../table/table.ts';
import { isMissing } from '../values/kind.ts';

/** Gives the id in a cell, or nothing if the cell holds none. */
type IdReader = (cell: string | undefined) => string | undefined;

/** Fewer rows do not show what a whole column is like. */
const LEAST_ROWS = 3;

const startsWithDigit = (cell: string) => cell.charCodeAt(0) >= 48 && cell.charCodeAt(0) <= 57;

const asText: IdReader = (cell) => cell;
const asNumeral: IdReader = (cell) =>
  cell && !startsWithDigit(cell) && isMissing(cell) ? undefined : cell;
const asPointedNumeral: IdReader = (cell) => asNumeral(cell)?.replace(/^(\d+)\.0$/, '$1');

/**
 * A reader for each column of ids. Where ids are all numbers, "NaN" is a gap rather than a node.
 * Such a gap also makes pandas write its whole column as 1.0, 2.0, beside another's 1, 2.
 */
export function idReaders(table: Table, columns: readonly number[]): IdReader[] {
  const samples = columns.map((column) =>
    table.sample.map(({ cells }) => cells[column] ?? '').filter((cell) => !isMissing(cell)),
  );
  const isNumeric = (cells: string[]) =>
    cells.length > 0 && cells.every((cell) => /^\d+(?:\.0)?$/.test(cell));
  if (!samples.every(isNumeric)) return columns.map(() => asText);
  const hasPlainColumn = samples.some((cells) => !cells.some((cell) => cell.includes('.')));
  return samples.map((cells) =>
    hasPlainColumn && cells.length >= LEAST_ROWS && cells.every((cell) => cell.includes('.'))
      ? asPointedNumeral
      : asNumeral,
  );
}
