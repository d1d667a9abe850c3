import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError } from '@driftgraph/core';
import { findParts, withInput } from '../input/open-input.ts';
import { decodedText, textBlocks } from '../input/text-blocks.ts';
import { quote, quoteSome } from '../wording.ts';

const EXTENSION = '(?:\\.(?:txt|tsv|csv|del|dat|dict|json|jsonl|ndjson|parquet))?(?:\\.gz)?';
const FILES = {
  train: 'train',
  valid: 'valid|validation|val|dev',
  test: 'test',
  entities: 'entity2id|ent2id|entities|entity_ids',
  relations: 'relation2id|rel2id|relations|relation_ids',
  counts: 'stat',
};

type FactFiles = Partial<Record<keyof typeof FILES, string>>;

/** The paths of a folder's files, or undefined if `path` is one table. */
export async function findFactFiles(path: string): Promise<FactFiles | undefined> {
  const entries = await readdir(path).catch(() => undefined);
  if (!entries) return undefined;
  const files: FactFiles = {};
  for (const [part, names] of Object.entries(FILES)) {
    const pattern = new RegExp(`^(?:${names})${EXTENSION}$`, 'i');
    const found = entries.filter(
      (entry) =>
        pattern.test(entry) && !(entry.endsWith('.gz') && entries.includes(entry.slice(0, -3))),
    );
    if (found.length > 1)
      throw new InputError(`${path} has ${quoteSome(found)}. Keep one of them.`);
    if (found.length > 0) files[part as keyof FactFiles] = join(path, found[0]);
  }
  if (files.train) return files;
  if ((await findParts(path)).length > 0) return undefined;
  throw new InputError(`${path} is a folder with no train file, such as train.txt.`);
}

function readLines(path: string, encoding?: string): Promise<string[]> {
  return withInput(path, async (input) => {
    if (input.kind !== 'text') throw new InputError(`${path} must be a text file.`);
    const blocks: string[][] = [];
    for await (const { text } of textBlocks(decodedText(input, encoding), path))
      blocks.push(text.split('\n'));
    return blocks.flat();
  });
}

function parseNameObject(path: string, text: string): string[][] {
  try {
    return Object.entries(JSON.parse(text)).map(([key, value]) => [key, String(value)]);
  } catch (cause) {
    throw new InputError(`${path} is not valid JSON.`, { cause });
  }
}

/** Names are any text, and nothing is escaped: a name may hold quotes, or start with #. */
function splitNameLines(lines: string[]): string[][] {
  if (lines.some((line) => line.includes('\t'))) return lines.map((line) => line.split('\t'));
  const unquote = (name: string) =>
    name.replace(/^"(.*)"$/, (_, inner) => inner.replaceAll('""', '"'));
  const patterns = [/^(.*[^\s,;])[\s,;]+(\d+)$/, /^(\d+)[\s,;]+(.*)$/];
  const [splitLast, splitFirst] = patterns.map((pattern) =>
    lines.map((line) => pattern.exec(line.trim())?.slice(1).map(unquote) ?? [line]),
  );
  const count = (rows: string[][]) => rows.filter((row) => row.length > 1).length;
  return count(splitLast) >= count(splitFirst) ? splitLast : splitFirst;
}

/** Reads `name id` or `id name` lines, or a JSON object, into a Map from id to name. */
export async function readNames(path: string, encoding?: string): Promise<Map<string, string>> {
  const lines = await readLines(path, encoding);
  const isJson = /\.json(?:\.gz)?$/i.test(path);
  const rows = (isJson ? parseNameObject(path, lines.join('\n')) : splitNameLines(lines)).map(
    (row) => row.map((cell) => cell.trim()),
  );
  const countIds = (column: number) =>
    rows.filter((row) => row.length > 1 && /^\d+$/.test(row[column])).length;
  const idColumn = countIds(1) >= countIds(0) ? 1 : 0;
  const names = new Map<string, string>();
  const used = new Set<string>();
  for (const [index, row] of rows.entries()) {
    const [id = '', name] = [row[idColumn], row[1 - idColumn]];
    const isEntry = /^\d+$/.test(id) && !!name;
    // The first line may be a count or a header.
    if (!isEntry && (index === 0 || row.join('') === '')) continue;
    if (!isEntry || names.has(id)) {
      const fault = isEntry ? 'repeats an id' : 'is not a name and a numeric id';
      throw new InputError(`${path}, line ${index + 1}: ${quote(row.join(' '))} ${fault}.`);
    }
    // Two things with one name stay two things.
    names.set(id, used.has(name) ? `${name} (${id})` : name);
    used.add(name);
  }
  return names;
}

/** The numbers of entities and of relations that a `stat.txt` gives, if it does. */
export async function readCounts(path: string): Promise<number[]> {
  const [first = ''] = await readLines(path);
  return /^\s*(\d{1,7})\s+(\d{1,7})\b/.exec(first)?.slice(1).map(Number) ?? [];
}
