import { InputError } from '@driftgraph/core';
import type { TableOptions } from '../options.ts';
import { DATE_WITH_SPACES } from '../values/dates.ts';
import { quote } from '../wording.ts';
import { type Dialect, RowSplitter } from './delimited-rows.ts';
import { countKnownNames, type TableKind } from './find-header.ts';
import { commonest, countFilled, isBlank, isValue, mayBeData, type Row, shapeOf } from './row.ts';

/** Of those that fit equally well, the first is taken: it is the least likely inside a value. */
const DELIMITERS = ['\t', '\x01', ';', '||', '|', ',', '::', '~', '^', ' '];
const DELIMITER_NAMES = new Map([
  ['tab', '\t'],
  ['\\t', '\t'],
  ['space', ' '],
]);

function checkDelimiter(given: string): string {
  const delimiter = DELIMITER_NAMES.get(given) ?? given;
  if (/^[^"\r\n\ufeff]{1,8}$/.test(delimiter)) return delimiter;
  throw new InputError(
    `--delimiter must be the text between values, tab or space, not ${quote(given)}.`,
  );
}

/** Any white space counts as a space. A single column is as if separated by tabs. */
function delimitersIn(head: string): string[] {
  const found = DELIMITERS.filter((delimiter) => {
    if (delimiter === ' ') return /[^\S\n]/.test(head);
    // Beside single pipes, two are an empty value.
    return head.includes(delimiter) && (delimiter !== '||' || !/[^|]\|[^|]/.test(head));
  });
  return found.length > 0 ? found : ['\t'];
}

const share = (rows: Row[], test: (row: Row) => boolean) =>
  rows.filter(test).length / Math.max(1, rows.length);

/** How much the rows look like a table. Lines above the first wide row may be a title. */
function scoreFit(all: Row[], kind: TableKind): number {
  const isWide = (row: Row) => row.cells.length >= kind.leastWidth;
  const first = all.findIndex(isWide);
  const named = all.some((row) => countKnownNames(row, kind) >= 2) ? 1 : 0;
  if (first < 0) return named + share(all, (row) => row.cells.length > 1) / 2;
  const rows = all.slice(first);
  const width = commonest(rows.filter(isWide).map(({ cells }) => cells.length));
  const even = share(rows, ({ cells }) => cells.length === width);
  const valued = share(rows, ({ cells }) => cells.some(isValue));
  return named + share(rows, isWide) + even / 4 + valued / 8 + rows.length / all.length / 4;
}

/** Tabs and spaces used alike, as where an editor or a careless script has mixed them. */
function mixesTabsAndSpaces(byTab: Row[], bySpace: Row[]): boolean {
  const tabbed = byTab.findIndex(({ cells }) => cells.length > 1);
  if (tabbed < 0 || byTab.length !== bySpace.length) return false;
  const rows = bySpace.slice(tabbed);
  if (rows.some(({ cells }) => cells.length !== rows[0].cells.length)) return false;
  const differs = byTab.slice(tabbed).map(({ cells }, i) => cells.length !== rows[i].cells.length);
  const allNumbers = rows.every(({ cells }) => cells.every(isValue));
  const widths = new Set(byTab.slice(tabbed).map(({ cells }) => cells.length));
  return differs.includes(true) && (allNumbers || widths.size > 1);
}

/** Finds how the lines at the head of a file are split. */
export function findDialect(head: string, kind: TableKind, options: TableOptions): Dialect {
  const { comments } = options;
  // A backtick starts the fence around a table copied from Markdown.
  const marks = comments === 'none' ? '' : (comments ?? '#%`');
  // A header may name a date and its time of day as one column, or as two.
  const mayJoin = head.includes(' ') && !/^#fields/im.test(head) && DATE_WITH_SPACES.test(head);
  const datings = mayJoin ? [true, false] : [false];
  const given = options.delimiter ?? /^"?sep=(.)"?$/im.exec(head.split('\n', 1)[0])?.[1];
  // Where one column will do, only the header tells whether there are more.
  const telling = kind.leastWidth > 1 ? head : head.trimStart().split('\n', 1)[0];
  const [best, ...others] = (given === undefined ? delimitersIn(telling) : [checkDelimiter(given)])
    .flatMap((delimiter) =>
      (delimiter === ' ' ? datings : [false]).map((spacedDates) => ({
        delimiter,
        marks,
        spacedDates,
      })),
    )
    .map((dialect) => {
      const all = new RowSplitter(dialect).split({ text: head, firstLine: 1 }, false);
      const rows = all.filter((row) => !isBlank(row) && mayBeData(row));
      const score = scoreFit(rows, kind);
      // Spaces are inside so many values that they must fit clearly better.
      return { dialect, rows, score: dialect.delimiter === ' ' ? score - 0.55 : score };
    })
    .sort((a, b) => b.score - a.score);
  const spaced = others.find(({ dialect }) => dialect.delimiter === ' ');
  const { dialect, rows } =
    best.dialect.delimiter === '\t' && spaced && mixesTabsAndSpaces(best.rows, spaced.rows)
      ? spaced
      : best;
  const body = rows.filter((row) => countFilled(row) >= 2);
  return { ...dialect, shape: shapeOf(body.length > 1 ? body.slice(1) : body) };
}
