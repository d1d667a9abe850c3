import { simplifyName } from '../columns/names.ts';
import { type Row, shapeOf } from './row.ts';

/** A row with a value too few or too many has its other values in the wrong columns. */
export interface RowWidth {
  readonly least: number;
  readonly most: number;
  /** With a blank name for each column that the header left out. */
  readonly header?: readonly string[];
}

const lastFilled = (cells: readonly string[]) => cells.findLastIndex((cell) => cell !== '') + 1;

/** How many values a row may have, from the header and the first rows. */
export function findRowWidth(
  sample: readonly Row[],
  header: readonly string[] | undefined,
  delimiter: string | undefined,
): RowWidth {
  const rows = sample.filter((row) => !row.fault);
  const plain = rows.filter((row) => row.marked === undefined);
  const { width, valueColumns } = shapeOf(plain.length > 0 ? plain : rows);
  // Text after the last number may be left out: were anything else missing, a number would not parse.
  const least = (valueColumns.at(-1) ?? -1) + 1;
  const isSpaced = delimiter === ' ';
  if (!header) return { least: isSpaced ? width : least, most: width };

  const named = lastFilled(header);
  const filled = rows.map(({ cells }) => lastFilled(cells));
  if (filled.some((count) => count <= named)) {
    return { least: Math.min(least, named), most: named, header };
  }
  const isRowName = ({ cells }: Row, index: number) =>
    cells[0] === String(Number(rows[0].cells[0]) + index) && Number(rows[0].cells[0]) <= 1;
  // R's write.table has no name for its column of row numbers.
  if (width === header.length + 1 && delimiter !== ',' && rows.every(isRowName)) {
    return { least, most: width, header: ['', ...header] };
  }
  const listsFeatures = simplifyName(header[named - 1] ?? '').includes('feature');
  // Under three names, a,b,1,5 may well be a decimal comma, and 7,8,9,10 an unnamed index.
  const mayBeShifted =
    header.length < width &&
    (delimiter === ',' || isSpaced) &&
    rows.some(
      ({ cells }) => /^-?\d+$/.test(cells[named - 1]) && /^\d+(\.\d+)?$/.test(cells[named]),
    );
  const most = listsFeatures || !mayBeShifted ? Math.max(width, named) : named;
  return { least: Math.min(least, most), most, header };
}
