import { InputError } from '@driftgraph/core';
import type { TextBlock } from '../input/text-blocks.ts';
import type { Row, RowBatches } from './row.ts';

/** Records with their lines or places. */
type RecordBatches = AsyncIterable<{ record: unknown; line: number }[]>;

const DEEPEST_NESTING = 4;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"?|-?\d[\d.eE+-]*/g;

function parseLine(text: string): unknown {
  // As doubles, two 19-digit ids could become one.
  const exact = /\d{16}/.test(text)
    ? text.replace(STRING_OR_NUMBER, (token) => (/^-?\d{16,}$/.test(token) ? `"${token}"` : token))
    : text;
  try {
    return JSON.parse(exact);
  } catch {
    return undefined;
  }
}

const isRecordLine = (line: string) => !/^\s*(?:$|#|\/\/|```)/.test(line);

/** Whether the text is JSON Lines. One whole JSON document is refused. */
export function isJsonLines(head: string, name: string): boolean {
  const first = head.split('\n').find(isRecordLine)?.trim() ?? '';
  if (/^(?:\[\s*[[{]|[[{]$)/.test(first)) {
    throw new InputError(
      `${name} is one JSON document, but JSON Lines are needed: a record on each line. jq -c '.[]' converts a list.`,
    );
  }
  return /^\{\s*["']/.test(first) || (first[0] === '[' && parseLine(first) !== undefined);
}

export async function* jsonRecords(blocks: AsyncIterable<TextBlock>): RecordBatches {
  for await (const { text, firstLine } of blocks) {
    yield text
      .split('\n')
      .flatMap((line, index) =>
        isRecordLine(line) ? { record: parseLine(line.trim()), line: firstLine + index } : [],
      );
  }
}

export async function* numberRecords(batches: AsyncIterable<unknown[]>): RecordBatches {
  let line = 0;
  for await (const batch of batches) yield batch.map((record) => ({ record, line: ++line }));
}

function toCell(value: unknown): string {
  if (typeof value === 'string') return value.normalize();
  if (value instanceof Date) return value.toJSON() ?? 'Invalid Date';
  return value === null || value === undefined ? '' : String(value);
}

const isNested = (value: unknown): value is object =>
  typeof value === 'object' && value !== null && !(value instanceof Date);

/**
 * Turns records into rows of text, so that one set of rules serves every format. Each key gets a
 * column in `header` when it is first seen; nested ones are named as `user.id` and `features.0`.
 */
export async function* recordRows(batches: RecordBatches, header: string[]): RowBatches {
  const columns = new Map<string, number>();
  const fill = (cells: string[], record: object, prefix: string, depth: number) => {
    for (const [key, value] of Object.entries(record)) {
      if (value === undefined) continue;
      const name = prefix + key;
      if (isNested(value)) {
        if (depth < DEEPEST_NESTING) fill(cells, value, `${name}.`, depth + 1);
        continue;
      }
      if (!columns.has(name)) columns.set(name, header.push(name) - 1);
      cells[columns.get(name) as number] = toCell(value);
    }
  };
  const toRow = ({ record, line }: { record: unknown; line: number }): Row => {
    if (!isNested(record)) return { cells: [], line, fault: 'this is not a valid object or list' };
    if (Array.isArray(record) && header.length === 0) return { cells: record.map(toCell), line };
    const cells: string[] = [];
    fill(cells, record, '', 1);
    return cells.length > 0 ? { cells, line } : { cells, line, fault: 'the record is empty' };
  };
  for await (const batch of batches) yield batch.map(toRow);
}
