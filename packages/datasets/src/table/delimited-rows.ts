import Papa, { type ParseResult } from 'papaparse';
import { countLines, type TextBlock } from '../input/text-blocks.ts';
import { LONGEST_LINE } from '../limits.ts';
import { DATE_WITH_SPACES } from '../values/dates.ts';
import { isValue, type Row, type RowBatches, type Shape } from './row.ts';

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

const QUOTED = '"[^"]*(?:""[^"]*)*"';
const STRAY_QUOTE = 'a quote opens a value and is not closed properly';

const literal = (text: string) => text.replace(/[\\^$.*+?()[\]{}|-]/g, '\\$&');
const enclose = (text: string) => `"${text.replaceAll('"', '""')}"`;

/** Makes a function that takes the padding outside quotes away, since CSV has none. */
function unpadder({ delimiter, spacedDates }: Dialect): (text: string) => string {
  if (delimiter === ' ') {
    const date = spacedDates ? DATE_WITH_SPACES.source : '(?!)';
    const pattern = RegExp(`(?<!\\S)(?:(${QUOTED})|(${date}))(?!\\S)|[ \\t]+`, 'gi');
    const edges = RegExp(`(?<!\\S)(${QUOTED})(?!\\S)|^ | $`, 'gm');
    return (text) =>
      spacedDates || /\t| [ \n]|\n |^ | $/.test(text)
        ? text
            .replace(pattern, (_, quoted, day) => quoted ?? (day ? enclose(day) : ' '))
            .replace(edges, '$1')
        : text;
  }
  const pad = delimiter.includes('\t') ? '[^\\S\\n\\t]' : '[^\\S\\n]';
  const [start, end] = [`(?<=^|\\n|${literal(delimiter)})`, `(?=$|\\n|${literal(delimiter)})`];
  const padding = `${start}${pad}+|(?<!${pad})${pad}+${end}`;
  const isPadded = RegExp(`${pad}(?:${end}|(?<=${start}[^]))`);
  const pattern = RegExp(`${start}${pad}*(${QUOTED})${pad}*${end}|${padding}`, 'g');
  // Searching for one character at a time is many times quicker than the pattern.
  const spaces = [...' \t\v\f\xa0'].filter((space) => space !== delimiter);
  const hasSpace = (text: string) =>
    spaces.some((space) => text.includes(space)) || /[\u0100-\uffff]/.test(text);
  return (text) => (hasSpace(text) && isPadded.test(text) ? text.replace(pattern, '$1') : text);
}

/** Whether the lines that a quoted value runs into would be rows by themselves. */
function swallowsRows(lines: string[], { shape, delimiter }: Dialect): boolean {
  const isRow = (line: string, { width, valueColumns }: Shape) => {
    const cells = line.replaceAll('"', '').split(delimiter === ' ' ? /[ \t]+/ : delimiter);
    return cells.length >= width && valueColumns.every((column) => isValue(cells[column].trim()));
  };
  return !!shape && lines.filter((line) => isRow(line, shape)).length >= 2;
}

/** Splits text into rows with Papa Parse, and gives each its line. */
export class RowSplitter {
  /** The lines from a quote that more text may close. */
  unfinished?: TextBlock;
  readonly #dialect: Dialect;
  readonly #parse: (text: string) => ParseResult<string[]>;
  readonly #markedLine: RegExp;
  /** Tab-separated files seldom escape a name such as: "Weird Al" Yankovic. */
  readonly #halfQuoted: RegExp;

  constructor(dialect: Dialect) {
    const { delimiter, marks } = dialect;
    // One parser serves the whole file. `Papa.parse` would keep each block's rows until a full collection.
    const parser = new Papa.Parser({ delimiter, newline: '\n', fastMode: false });
    const [unpad, between] = [unpadder(dialect), literal(delimiter)];
    const inCell = `(?:(?!${between})[^"])*`;
    this.#dialect = dialect;
    this.#parse = (text) => parser.parse(unpad(text), 0, false);
    this.#markedLine = RegExp(`^${delimiter === '\t' ? ' ' : '[ \\t]'}*[${literal(marks)}]`, 'm');
    this.#halfQuoted = RegExp(
      `(?<=^|${between})(?:${QUOTED}(?=$|${between})|("${inCell}"(?:(?!${between}).)+))`,
      'g',
    );
  }

  split(block: TextBlock, mayWait: boolean): Row[] {
    const { text, firstLine } = block;
    this.unfinished = undefined;
    const { marks } = this.#dialect;
    if ([...marks].some((mark) => text.includes(mark)) && this.#markedLine.test(text)) {
      return this.#splitByLine(block, mayWait);
    }
    const { data, errors } = this.#parse(text);
    if (errors.length > 0 || (text.includes('"') && data.length !== countLines(text))) {
      return this.#splitByLine(block, mayWait);
    }
    block.lineCount = data.length || 1;
    return data.map((cells, index) => ({ cells, line: firstLine + index, marked: undefined }));
  }

  /** Keeps a quote in a comment, or a stray one, from taking other lines with it. */
  #splitByLine({ text, firstLine }: TextBlock, mayWait: boolean): Row[] {
    const lines = text.split('\n');
    const rows: Row[] = [];
    for (let at = 0; at < lines.length; at++) {
      const line = firstLine + at;
      const marked = this.#markedLine.test(lines[at]) ? lines[at].trimStart() : undefined;
      let result = this.#parse(lines[at]);
      if (result.errors[0]?.code === 'InvalidQuotes') {
        const mend = (whole: string, half?: string) => (half ? enclose(half.trim()) : whole);
        result = this.#parse(lines[at].trim().replace(this.#halfQuoted, mend));
      } else if (result.errors.length > 0 && !marked) {
        let last = at + 1;
        // An even number of quotes leaves the value open.
        while (last < lines.length && lines[last].split('"').length % 2 === 1) last++;
        const spanned = lines.slice(at, last + 1);
        if (last === lines.length && mayWait) {
          this.unfinished = { text: spanned.join('\n'), firstLine: line };
          break;
        }
        if (!swallowsRows(spanned, this.#dialect)) result = this.#parse(spanned.join('\n'));
        if (result.errors.length === 0) at = last;
      }
      if (result.errors.length > 0) rows.push({ cells: [], line, marked, fault: STRAY_QUOTE });
      else rows.push({ cells: result.data[0] ?? [''], line, marked });
    }
    return rows;
  }
}

/** Cells lose the spaces around them, except inside quotes. */
export async function* delimitedRows(
  blocks: AsyncIterable<TextBlock>,
  dialect: Dialect,
): RowBatches {
  const splitter = new RowSplitter(dialect);
  for await (const block of blocks) {
    const open = splitter.unfinished;
    const whole = open ? { ...open, text: `${open.text}\n${block.text}` } : block;
    yield splitter.split(whole, whole.text.length < LONGEST_LINE);
  }
  if (splitter.unfinished) yield splitter.split(splitter.unfinished, false);
}
