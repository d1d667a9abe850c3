import { kindOf } from '../values/kind.ts';

export interface Row {
  readonly cells: string[];
  /** Its line in a text file, or its place among records. Both count from 1. */
  readonly line: number;
  /** The whole line, where it starts as a comment does. It may yet be a row, such as `#ai,#ml,3`. */
  readonly marked?: string;
  /** Why the cells cannot be trusted. */
  readonly fault?: string;
}

export type RowBatches = AsyncIterable<Row[]>;

/** What the rows of a table look like. */
export interface Shape {
  readonly width: number;
  /** The columns that hold numbers or dates. */
  readonly valueColumns: readonly number[];
}

export const countFilled = ({ cells }: Row): number => cells.filter((cell) => cell !== '').length;

export const isValue = (cell = ''): boolean => kindOf(cell) !== 'text';

/** A comment has a space after its mark, as a rule, and a hashtag has none. */
export const mayBeData = ({ marked, fault }: Row): boolean =>
  marked === undefined || (!fault && /^[#%]+[^\s#%]/.test(marked));

/** Empty, or a rule drawn under a header, such as `|---|---|`. */
export const isBlank = ({ cells, fault }: Row): boolean =>
  !fault && cells.every((cell) => cell === '' || /^:?(?:--[-+]*|===+):?$/.test(cell));

/** The most frequent of the numbers; of several, the one that got there first. */
export function commonest(numbers: readonly number[]): number {
  const counts = new Map<number, number>();
  let best = numbers[0] ?? 0;
  for (const number of numbers) {
    counts.set(number, (counts.get(number) ?? 0) + 1);
    if ((counts.get(number) ?? 0) > (counts.get(best) ?? 0)) best = number;
  }
  return best;
}

export function shapeOf(rows: readonly Row[]): Shape {
  const width = commonest(rows.map(({ cells }) => cells.length));
  const valueColumns = Array.from({ length: width }, (_, column) => column).filter(
    (column) => 2 * rows.filter(({ cells }) => isValue(cells[column])).length >= rows.length,
  );
  return { width, valueColumns };
}
