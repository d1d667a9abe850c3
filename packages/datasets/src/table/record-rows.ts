import { InputError } from '@driftgraph/core';
import { mayHoldList } from '../columns/names.ts';
import type { TextBlock } from '../input/text-blocks.ts';
import { LONGEST_DOCUMENT } from '../limits.ts';
import type { Row, RowBatches } from './row.ts';

/** Records with their lines or places. */
type RecordBatches = AsyncIterable<{ record: unknown; line: number }[]>;

const DEEPEST_NESTING = 4;
const BATCH_RECORDS = 1024;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"?|-?\d[\d.eE+-]*/g;

function parseJson(text: string): unknown {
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

/** Comments, and the fence around text copied from Markdown. */
const ASIDE = /^[ \t]*(?:#|\/\/|```).*/gm;
const isRecordLine = (line: string) => line.replace(ASIDE, '').trim() !== '';

export function isJsonLines(head: string): boolean {
  const first = head.split('\n').find(isRecordLine)?.trim() ?? '';
  return /^\{\s*["']/.test(first) || (first[0] === '[' && parseJson(first) !== undefined);
}

/** Whether text that starts so is a list of records, or an object around one. */
export function isJsonDocument(text: string): boolean {
  const start = text.replace(ASIDE, '').trimStart();
  const wrapper =
    /^\{.*"(?:nodes|links|edges|data|events|records|rows|results|items)"\s*:\s*\[\s*\{/;
  return (
    /^(?:\[\s*[[{\]]|\{[ \t]*[\r\n])/.test(start) ||
    (wrapper.test(start) && !/\}\s*\n\s*\{/.test(start))
  );
}

export async function* documentRecords(
  texts: AsyncIterable<string>,
  name: string,
): AsyncIterable<unknown[]> {
  let text = '';
  for await (const piece of texts) {
    text += piece;
    if (text.length <= LONGEST_DOCUMENT) continue;
    throw new InputError(
      `${name} is one JSON document of over ${LONGEST_DOCUMENT} characters, the limit. Write a record on each line, as jq -c '.[]' does.`,
    );
  }
  const document = parseJson(text.replace(ASIDE, '')) as Record<string, unknown> | undefined;
  if (!document) throw new InputError(`${name} starts as a JSON document, but is not valid JSON.`);
  const lists = [document, document.links ?? document.edges].filter(Array.isArray);
  if (lists.length === 0) lists.push(...Object.values(document).filter(Array.isArray));
  if (lists.length !== 1) {
    throw new InputError(`${name} is a JSON document, but not one list of records.`);
  }
  yield* inBatches(lists[0]);
}

export async function* inBatches(
  records: Iterable<unknown> | AsyncIterable<unknown>,
): AsyncIterable<unknown[]> {
  let batch: unknown[] = [];
  for await (const record of records) {
    if (batch.push(record) < BATCH_RECORDS) continue;
    yield batch;
    batch = [];
  }
  yield batch;
}

export async function* jsonRecords(blocks: AsyncIterable<TextBlock>): RecordBatches {
  for await (const { text, firstLine } of blocks) {
    yield text
      .split('\n')
      .flatMap((line, index) =>
        isRecordLine(line) ? { record: parseJson(line.trim()), line: firstLine + index } : [],
      );
  }
}

export async function* numberRecords(batches: AsyncIterable<unknown[]>): RecordBatches {
  let line = 0;
  for await (const batch of batches) yield batch.map((record) => ({ record, line: ++line }));
}

const isNested = (value: unknown): value is object =>
  typeof value === 'object' && value !== null && !(value instanceof Date);

function toCell(value: unknown): string {
  if (typeof value === 'string') return value.normalize();
  if (value instanceof Date) return value.toJSON() ?? 'Invalid Date';
  if (Array.isArray(value)) return JSON.stringify(value.map(toCell));
  return value === null || value === undefined ? '' : String(value);
}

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
      const isList =
        Array.isArray(value) &&
        value.every((item) => typeof item === 'string' || (!isNested(item) && mayHoldList(key)));
      if (isNested(value) && !isList) {
        if (depth < DEEPEST_NESTING) fill(cells, value, `${name}.`, depth + 1);
        continue;
      }
      if (!columns.has(name)) {
        columns.set(name, header.push(name.replace(/^__index_level_\d+__$/, '')) - 1);
      }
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
