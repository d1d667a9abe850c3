import { InputError } from '@driftgraph/core';
import { collectBytes, type Input, withInput } from '../input/open-input.ts';
import { peek } from '../input/peek.ts';
import { decodedText, textBlocks } from '../input/text-blocks.ts';
import { MOST_COLUMNS, refuseIfTooLarge } from '../limits.ts';
import { checkChoices, type Source, type TableOptions } from '../options.ts';
import { quote } from '../wording.ts';
import { delimitedRows } from './delimited-rows.ts';
import { findDialect } from './find-dialect.ts';
import { findHeading, type TableKind } from './find-header.ts';
import { parquetParts, parquetRecords } from './parquet-records.ts';
import {
  documentRecords,
  inBatches,
  isJsonDocument,
  isJsonLines,
  jsonRecords,
  numberRecords,
  recordRows,
} from './record-rows.ts';
import { isBlank, mayBeData, type Row, type RowBatches } from './row.ts';
import { Table, type TableFormat } from './table.ts';

const HEAD_LINES = 200;
const HEAD_CHARACTERS = 2 ** 18;
/** Comments do not count towards the head, up to this many characters of them. */
const LONGEST_PREAMBLE = 2 ** 24;

const isContent = (line: string) => !/^\s*(?:$|[#%]+(?:\s|$))/.test(line);

/** The first lines of text, or undefined if `text` is too short to tell that it has them all. */
function headOf(text: string): string | undefined {
  let [lines, characters, end] = [0, 0, 0];
  for (const line of text.split('\n')) {
    end += line.length + 1;
    if (isContent(line)) [lines, characters] = [lines + 1, characters + line.length];
    const isEnough = lines >= HEAD_LINES || (lines > 3 && characters > HEAD_CHARACTERS);
    if (isEnough || end > LONGEST_PREAMBLE) return text.slice(0, end - 1);
  }
  return undefined;
}

async function openRows(
  input: Input,
  kind: TableKind,
  options: TableOptions,
): Promise<{ batches: RowBatches; format: TableFormat; headLines: number }> {
  const { name } = input;
  const keys: string[] = [];
  const fromRecords = (records: AsyncIterable<unknown[]>) => ({
    batches: recordRows(numberRecords(records), keys),
    format: { name, unit: 'record', keys } as const,
    headLines: HEAD_LINES,
  });
  if (input.kind === 'npy') throw new InputError(`${name} is a NumPy array, not a table.`);
  if (input.kind === 'records') return fromRecords(inBatches(input.records));
  if (input.kind === 'parts') return fromRecords(parquetParts(name, input.parts));
  if (input.kind === 'parquet') {
    return fromRecords(
      parquetRecords(name, input.path ?? (await collectBytes(input.chunks)).buffer),
    );
  }
  const texts = await peek(
    decodedText(input, options.encoding),
    (some) => some.join('').length > 99,
  );
  if (!options.delimiter && isJsonDocument(texts.head.join(''))) {
    return fromRecords(documentRecords(texts.all, name));
  }
  let text = '';
  // Looking only at each doubling keeps a long preamble linear.
  const { all: blocks } = await peek(textBlocks(texts.all, name), (some) => {
    if (some.length > 0) text += `${some[some.length - 1].text}\n`;
    return Number.isInteger(Math.log2(some.length)) && headOf(text) !== undefined;
  });
  const head = headOf(text) ?? text;
  const headLines = head.split('\n').length;
  if (options.delimiter === undefined && isJsonLines(head)) {
    const batches = recordRows(jsonRecords(blocks), keys);
    return { batches, format: { name, unit: 'line', keys }, headLines };
  }
  const dialect = findDialect(head, kind, options);
  const format = { name, unit: 'line', keys, delimiter: dialect.delimiter } as const;
  return { batches: delimitedRows(blocks, dialect), format, headLines };
}

/** Reads as far as is needed to find the header and the first rows. */
export async function openTable(
  input: Input,
  kind: TableKind,
  options: TableOptions,
): Promise<Table> {
  checkChoices(options);
  const { batches, format, headLines } = await openRows(input, kind, options);
  const { head, all } = await peek(
    batches,
    (some) => (some.at(-1)?.at(-1)?.line ?? 0) >= headLines,
  );
  const isSeparatorLine = ({ line, cells }: Row) => line === 1 && /^sep=.?$/i.test(cells[0]);
  const rows = head
    .flat()
    .filter((row) => row.line <= headLines && !isBlank(row))
    .map((row) => {
      if (isSeparatorLine(row)) return { ...row, marked: '# ' };
      return row.marked && options.comments ? { ...row, marked: `# ${row.marked}` } : row;
    });
  if (rows.some(({ cells }) => cells.length > MOST_COLUMNS)) {
    throw new InputError(`${format.name} has over ${MOST_COLUMNS} columns, the limit.`);
  }
  const plain = rows.filter((row) => row.marked === undefined);
  const isUnsplit = plain.length > 0 && plain.every(({ cells }) => cells.length === 1);
  if (format.delimiter && kind.leastWidth > 1 && isUnsplit) {
    throw new InputError(
      `${format.name} has one column, with values such as ${quote(plain[0].cells[0])}, but ${kind.noun}s need ${kind.leastWidth}. ${options.delimiter ? `No line has the separator ${quote(format.delimiter)}` : 'If they are separated in an unusual way, pass --delimiter'}.`,
    );
  }
  const heading =
    format.keys.length > 0
      ? { header: format.keys, titles: [], firstLine: 1 }
      : findHeading(rows, kind, format.delimiter);
  const firstLine = Math.max(heading.firstLine, rows[0] && isSeparatorLine(rows[0]) ? 2 : 1);
  const sample = rows.filter((row) => row.line >= firstLine && mayBeData(row));
  if (sample.length === 0) throw new InputError(`${format.name} has no ${kind.noun}s.`);
  const comments = rows.flatMap(({ marked }) => marked ?? []);
  return new Table(
    { ...format, ...heading, firstLine, sample, comments, batches: all, kind },
    options,
  );
}

/** Opens the table in any source, and closes the source after `use`. */
export function withTable<T>(
  source: Source,
  kind: TableKind,
  options: TableOptions,
  use: (table: Table) => Promise<T>,
): Promise<T> {
  return withInput(
    source,
    async (input) => use(await openTable(input, kind, options)),
    options,
  ).catch(refuseIfTooLarge);
}
