import { isKnownName, simplifyName } from '../columns/names.ts';
import { isMissing, kindOf } from '../values/kind.ts';
import { commonest, countFilled, isValue, mayBeData, type Row, shapeOf } from './row.ts';

/** What a reader expects of its table. */
export interface TableKind {
  /** What a row holds, such as `event`. */
  readonly noun: string;
  readonly leastWidth: number;
  /** Whether it may begin with its numbers of rows and columns, as word2vec text does. */
  readonly hasSizeLine?: boolean;
  /** Header names that the user gave. */
  readonly names?: readonly string[];
  /** The columns' names, should there be no header line. */
  readonly header?: readonly string[];
}

export interface Heading {
  readonly header?: string[];
  /** Lines of text above the table. */
  readonly titles: Row[];
  /** The line at which the rows begin. */
  readonly firstLine: number;
}

const MOST_TITLES = 50;

/** How many cells are usual names of columns, in a row that could be a header. */
export function countKnownNames({ cells }: Row, kind: TableKind): number {
  const given = kind.names?.map(simplifyName) ?? [];
  const known = cells.filter((cell) => isKnownName(cell) || given.includes(simplifyName(cell)));
  // A wide table may number its other columns, but never has a date or a fraction for a name.
  const numbered = cells.filter(isValue);
  const isNumbering = numbered.length > 1 && countsUp(numbered) && known.some((cell) => cell[1]);
  return numbered.length === 0 || isNumbering ? new Set(known.map(simplifyName)).size : 0;
}

const countsUp = (cells: string[]) =>
  (cells[0] === '0' || cells[0] === '1') &&
  cells.every((cell, index) => cell === String(Number(cells[0]) + index));

const kindsOf = ({ cells }: Row) => cells.map(kindOf).join();

/** The header that pandas writes for columns with no names: `0,1,2`, or `,0,1,2` with its index. */
function isNumberedHeader(row: Row, below: Row[]): boolean {
  const [first, ...rest] = row.cells;
  if (rest[0] === '0' && countsUp(rest) && /^(|id|node|nodeid|name)$/.test(simplifyName(first))) {
    return true;
  }
  const differs = below.length > 0 && below.every((other) => kindsOf(other) !== kindsOf(row));
  return first === '0' && rest.length > 1 && countsUp(row.cells) && differs;
}

/** A line of sizes, as word2vec (`rows columns`) and Matrix Market files begin with. */
function isSizeLine(row: Row, kind: TableKind, above: Row[], next?: Row): boolean {
  if (!row.cells.every((cell) => /^\d+$/.test(cell))) return false;
  if (above.some(({ marked }) => marked?.startsWith('%%MatrixMarket'))) return true;
  const width = next ? countFilled(next) : 0;
  return (
    !!kind.hasSizeLine && row.cells.length === 2 && width > 2 && Number(row.cells[1]) === width - 1
  );
}

/** The names in a comment such as `# FromNodeId ToNodeId Time`, if it has one for each column. */
function namesInComment({ marked = '' }: Row, width: number): Row | undefined {
  const text = marked.replace(/^[#%\s]+(?:(?:fields|columns|format)\b:?\s*)?/i, '').trim();
  const cells = text.split(/[\t,;|]/.test(text) ? /[\t,;|]/ : /\s+/).map((cell) => cell.trim());
  return cells.length === width ? { cells, line: 0 } : undefined;
}

/** Whether a row of text with unusual names stands above rows of data, rather than among them. */
function isProse(row: Row, below: Row[], kind: TableKind): boolean {
  const { cells } = row;
  if (row.fault || cells.some(isValue)) return false;
  const others = below.filter((other) => other.cells.join() !== cells.join());
  const values = new Set(others.flatMap((other) => other.cells));
  if (cells.some((cell) => cell !== '' && values.has(cell))) return false;
  if (countFilled(row) < 2 || countKnownNames(row, kind) > 0) return true;
  const { valueColumns } = shapeOf(others);
  const lacksValue = valueColumns.some((column) => isMissing(cells[column] ?? 'absent'));
  return valueColumns.length > 0 && !(lacksValue && cells[0] !== '');
}

/** Whether a line such as "Calls, March 2024" is a title, in spite of its number or date. */
function isDatedTitle(row: Row, below: Row[]): boolean {
  const { cells } = row;
  if (row.fault || below.length < 2 || isValue(cells[0]) || !cells.some(isValue)) return false;
  if (below.some((other) => other.cells.includes(cells[0]))) return false;
  const { width, valueColumns } = shapeOf(below);
  const standsApart = below[0].line > row.line + 1;
  if (cells.length !== width || countFilled(row) < countFilled(below[0])) {
    return standsApart || cells[0].includes(' ');
  }
  return standsApart && valueColumns.filter((column) => !isValue(cells[column])).length >= 2;
}

function findKnownHeader(rows: Row[], kind: TableKind): number {
  const scores = rows.slice(0, MOST_TITLES).map((row, index) => {
    const next = rows[index + 1];
    const known = countKnownNames(row, kind);
    // A title such as "Calls from Ann to Bo" has known names too, but not the rows' width.
    return known < 2 ? 0 : known + (next?.cells.length === row.cells.length ? 2 : 0);
  });
  const best = Math.max(0, ...scores);
  const index = scores.indexOf(best);
  if (best === 0) return -1;
  const [header, next] = [rows[index], rows[index + 1]];
  if (index === 0 || !next) return index;
  const followsData = rows
    .slice(0, index)
    .some((row) =>
      row.cells.some(isValue)
        ? kindsOf(row) === kindsOf(next) && countFilled(row) >= countFilled(next)
        : kindsOf(header) === kindsOf(next) && countFilled(row) >= countFilled(next),
    );
  return followsData ? -1 : index;
}

/** Tells titles, the header and the first row apart, among the first lines that are not blank. */
export function findHeading(head: Row[], kind: TableKind, delimiter?: string): Heading {
  const rows = head.filter((row) => mayBeData(row) && (!row.marked || countFilled(row) >= 2));
  const plain = rows.filter((row) => row.marked === undefined);
  const startAt = (index: number, header?: string[]): Heading => ({
    header,
    titles: rows.slice(0, header ? index - 1 : index).filter((row) => row.marked === undefined),
    firstLine: index === 0 ? 1 : rows[index - 1].line + 1,
  });
  const headedAt = (index: number): Heading => {
    const [first, ...rest] = rows[index].cells;
    return startAt(index + 1, [first.replace(/^[#%]+(?=.)/, ''), ...rest]);
  };

  const width = commonest((plain.length > 0 ? plain : rows).map(({ cells }) => cells.length));
  // Zeek's and web servers' logs declare their columns, among other lines that start with #.
  const declared = head.find(({ marked }) => /^#\s*fields\b/i.test(marked ?? ''));
  const fields = declared && namesInComment(declared, width)?.cells;
  if (fields) return { header: fields, titles: [], firstLine: plain[0]?.line ?? Infinity };
  const known =
    kind.leastWidth === 1 && plain.length > 0
      ? rows.indexOf(plain[0])
      : findKnownHeader(rows, kind);
  if (known >= 0) {
    // Between spaces, a sentence or names with spaces in them make too many cells.
    const spare = rows[known].marked ? 0 : delimiter === ' ' ? 1 : Infinity;
    if (rows[known].cells.length <= width + spare || known === rows.length - 1)
      return headedAt(known);
  }

  let start = 0;
  for (; start < Math.min(rows.length, MOST_TITLES); start++) {
    const [row, below] = [rows[start], rows.slice(start + 1)];
    if (row.marked || (kind.leastWidth > 2 && isDatedTitle(row, below))) continue;
    if (isNumberedHeader(row, below)) return headedAt(start);
    if (isSizeLine(row, kind, head.slice(0, head.indexOf(row)), below[0])) {
      return { titles: [], firstLine: row.line + 1 };
    }
    if (!isProse(row, below, kind)) break;
    const slack = countKnownNames(row, kind) > 1 ? 1 : 0;
    if (countFilled(row) >= 2 && Math.abs(row.cells.length - width) <= slack)
      return headedAt(start);
  }

  const titleCount = rows.slice(0, start).findLastIndex((row) => row.marked === undefined) + 1;
  const commented = head
    .filter((row) => row.marked && row.line < (rows[start]?.line ?? Infinity))
    .map((row) => namesInComment(row, width))
    .findLast((row) => row && countKnownNames(row, kind) >= Math.min(width, kind.leastWidth));
  return { ...startAt(titleCount), header: commented?.cells };
}
