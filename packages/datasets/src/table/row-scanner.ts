import { countLines } from '../input/text-blocks.ts';
import { DATE_WITH_SPACES } from '../values/dates.ts';
import { isValue, type Row, type Shape } from './row.ts';

export interface Dialect {
  /** A space stands for any run of spaces and tabs. */
  readonly delimiter: string;
  /** The characters that can start a comment line. */
  readonly marks: string;
  /** Whether a date such as `1 Mar 2024 12:00` must be kept whole between spaces. */
  readonly spacedDates?: boolean;
  /** Once known, it tells a quoted line break from a stray quote that swallows rows. */
  readonly shape?: Shape;
}

const STRAY_QUOTE = 'a quote opens a value and is not closed properly';
const WORD = /[^ \t\n]*/y;
const DATE_OR_WORD = new RegExp(`${DATE_WITH_SPACES.source}(?![^ \\t\\n])|${WORD.source}`, 'iy');

/**
 * Reads the rows that a CSV parser would get wrong or could not place: those among comments,
 * with padded or stray quotes, with line breaks in a value, or aligned by spaces.
 */
export class RowScanner {
  readonly #text: string;
  readonly #dialect: Dialect;
  #at = 0;
  #lineEnd = 0;
  #line: number;

  constructor(text: string, firstLine: number, dialect: Dialect) {
    this.#text = text;
    this.#line = firstLine;
    this.#dialect = dialect;
  }

  /** If `mayWait`, it stops at a quote that more text could close, and returns the rest. */
  scan(mayWait: boolean): { rows: Row[]; rest: string; restLine: number } {
    const text = this.#text;
    const rows: Row[] = [];
    for (let start = 0; start <= text.length; start = this.#lineEnd + 1) {
      const line = this.#line;
      const firstEnd = this.#endOfLine(start);
      this.#at = start;
      this.#lineEnd = firstEnd;
      this.#skipPadding();
      const isMarked = this.#at < firstEnd && this.#dialect.marks.includes(text[this.#at]);
      const marked = isMarked ? text.slice(this.#at, firstEnd) : undefined;
      const cells = this.#readCells(isMarked);
      if (cells === 'open' && mayWait) return { rows, rest: text.slice(start), restLine: line };
      if (Array.isArray(cells) && !this.#swallowsRows(firstEnd)) {
        rows.push({ cells, line, marked });
        this.#line += this.#lineEnd > firstEnd ? countLines(text.slice(start, this.#lineEnd)) : 1;
      } else {
        rows.push({ cells: [], line, marked, fault: STRAY_QUOTE });
        this.#lineEnd = firstEnd;
        this.#line++;
      }
    }
    return { rows, rest: '', restLine: this.#line };
  }

  #endOfLine(from: number): number {
    const end = this.#text.indexOf('\n', from);
    return end < 0 ? this.#text.length : end;
  }

  #skipPadding(): void {
    const padding = this.#dialect.delimiter === '\t' ? ' ' : ' \t';
    while (this.#at < this.#lineEnd && padding.includes(this.#text[this.#at])) this.#at++;
  }

  #readCells(oneLine: boolean): string[] | 'open' | 'stray' {
    const text = this.#text;
    const { delimiter } = this.#dialect;
    const cells: string[] = [];
    for (;;) {
      const start = this.#at;
      if (text[start] === '"') {
        const close = this.#closingQuote(start);
        if (oneLine && (close < 0 || close > this.#lineEnd)) return 'stray';
        if (close < 0) return 'open';
        const inner = text.slice(start + 1, close);
        if (close > this.#lineEnd) this.#lineEnd = this.#endOfLine(close);
        this.#at = close + 1;
        this.#skipPadding();
        const isDelimited = delimiter === ' ' ? this.#at > close + 1 : text[this.#at] === delimiter;
        if (isDelimited || this.#at === this.#lineEnd) cells.push(inner.replaceAll('""', '"'));
        else if (inner.includes(delimiter) || inner.includes('\n')) return 'stray';
        // Tab-separated files seldom escape a name such as: "Weird Al" Yankovic.
        else cells.push(this.#readBare(start));
      } else cells.push(this.#readBare(start));
      if (this.#at >= this.#lineEnd) return cells;
      if (delimiter !== ' ') this.#at++;
      this.#skipPadding();
    }
  }

  #closingQuote(open: number): number {
    let close = this.#text.indexOf('"', open + 1);
    while (close >= 0 && this.#text[close + 1] === '"') close = this.#text.indexOf('"', close + 2);
    return close;
  }

  #readBare(start: number): string {
    const { delimiter, spacedDates } = this.#dialect;
    let end = start;
    if (delimiter === ' ') {
      const pattern = spacedDates ? DATE_OR_WORD : WORD;
      pattern.lastIndex = start;
      pattern.test(this.#text);
      end = pattern.lastIndex;
    } else {
      while (end < this.#lineEnd && this.#text[end] !== delimiter) end++;
    }
    this.#at = end;
    this.#skipPadding();
    return this.#text.slice(start, end).trim();
  }

  /** Whether the lines that a quoted value runs into would be rows by themselves. */
  #swallowsRows(firstEnd: number): boolean {
    const { shape, delimiter } = this.#dialect;
    if (!shape || this.#lineEnd === firstEnd) return false;
    const lineStart = this.#text.lastIndexOf('\n', firstEnd - 1) + 1;
    const rowLike = this.#text
      .slice(lineStart, this.#lineEnd)
      .split('\n')
      .map((line) => line.replaceAll('"', '').split(delimiter === ' ' ? /[ \t]+/ : delimiter))
      .filter((cells) => cells.length >= shape.width)
      .filter((cells) => shape.valueColumns.every((column) => isValue(cells[column].trim())));
    return rowLike.length >= 2;
  }
}
