import type { ParseResult, Parser } from 'papaparse';
import { countLines, type TextBlock } from '../input/text-blocks.ts';
import { LONGEST_LINE } from '../limits.ts';
import type { Row, RowBatches } from './row.ts';
import { type Dialect, RowScanner } from './row-scanner.ts';

/** Loading Papa Parse takes longer than scanning this many lines. */
const LINES_BEFORE_PARSER = 2000;

const SPACE_BY_QUOTE = /[^\S\n\t]"|"[^\S\n\t]/;
const TAB_IN_QUOTES = /(?:^|\t)"\t|\t"(?:\t|$)/m;
const UNEVEN_SPACE = /[^\S\n ]|"| [ \n]|\n |^ | $/;

/** Whether a CSV parser reads the text as `RowScanner` does, given that it finds a row per line. */
function isRegular(text: string, { delimiter, marks, spacedDates }: Dialect): boolean {
  const hasMark = (mark: string) =>
    text.includes(mark) &&
    new RegExp(`^[ \\t]*\\u{${mark.codePointAt(0)?.toString(16)}}`, 'mu').test(text);
  if ([...marks].some(hasMark)) return false;
  if (delimiter === ' ') return !spacedDates && !UNEVEN_SPACE.test(text);
  if (!text.includes('"')) return true;
  if (SPACE_BY_QUOTE.test(text)) return false;
  return delimiter === '\t' ? !TAB_IN_QUOTES.test(text) : !text.includes('\t');
}

/** Searching for one character at a time is many times quicker than a pattern for all spaces. */
const mayHavePadding = (text: string, delimiter: string) =>
  [...' \t\v\f\xa0'].some((space) => space !== delimiter && text.includes(space)) ||
  /[\u0100-\uffff]/.test(text);

/** One serves the whole file. `Papa.parse` would keep each block's rows until a full collection. */
async function createParser(delimiter: string): Promise<Parser> {
  const { default: Papa } = await import('papaparse');
  return new Papa.Parser({ delimiter, newline: '\n', fastMode: false });
}

function parseRegular(parser: Parser, block: TextBlock, delimiter: string): Row[] | undefined {
  const { text, firstLine } = block;
  const { data, errors }: ParseResult<string[]> = parser.parse(text, 0, false);
  if (errors.length > 0 || data.length === 0) return undefined;
  if (text.includes('"') && data.length !== countLines(text)) return undefined;
  block.lineCount = data.length;
  if (delimiter !== ' ' && mayHavePadding(text, delimiter)) {
    for (const cells of data) {
      for (let column = 0; column < cells.length; column++) cells[column] = cells[column].trim();
    }
  }
  return data.map((cells, index) => ({ cells, line: firstLine + index, marked: undefined }));
}

/** Splits text into rows. Cells lose the spaces around them, except inside quotes. */
export async function* delimitedRows(
  blocks: AsyncIterable<TextBlock>,
  dialect: Dialect,
): RowBatches {
  let parser: Parser | undefined;
  let waiting = { rest: '', restLine: 0 };
  for await (const block of blocks) {
    const { rest, restLine } = waiting;
    if (!rest && block.firstLine > LINES_BEFORE_PARSER && isRegular(block.text, dialect)) {
      parser ??= await createParser(dialect.delimiter);
      const rows = parseRegular(parser, block, dialect.delimiter);
      if (rows) {
        yield rows;
        continue;
      }
    }
    const text = rest ? `${rest}\n${block.text}` : block.text;
    const scanner = new RowScanner(text, rest ? restLine : block.firstLine, dialect);
    const scanned = scanner.scan(rest.length < LONGEST_LINE);
    waiting = scanned;
    yield scanned.rows;
  }
  if (waiting.rest) yield new RowScanner(waiting.rest, waiting.restLine, dialect).scan(false).rows;
}
