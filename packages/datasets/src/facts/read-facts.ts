import { fileURLToPath } from 'node:url';
import { InputError } from '@driftgraph/core';
import { type FactSplits, factsFromColumns, IdDictionary } from '@driftgraph/temporal-graph';
import { columnsFor, nameColumn, namesAmong, nameTimeColumns } from '../columns/given-columns.ts';
import { noteLookalikes, restoreIds } from '../nodes/ids.ts';
import { hasDecimalIds, idReader } from '../nodes/numeric-ids.ts';
import type { ColumnName, Source, TimedOptions, TimeLayout } from '../options.ts';
import { MarkedRows } from '../table/marked-rows.ts';
import { withTable } from '../table/open-table.ts';
import type { Table } from '../table/table.ts';
import { GrowingArray } from '../values/growing-array.ts';
import { TimeColumn } from '../values/time-column.ts';
import { findFactColumns } from './fact-columns.ts';
import { findFactFiles, readCounts, readNames } from './fact-folder.ts';

export interface FactOptions extends TimedOptions {
  /** The subject, the relation, the object and the time. */
  columns?: readonly ColumnName[];
}

export interface LoadedFacts {
  /** A single file is all in `train`. */
  readonly splits: FactSplits;
  /** JSON that can be passed back as options, to read more facts of the same kind. */
  readonly layout: FactOptions & TimeLayout;
  /** Sentences for the user on what was chosen or left out. */
  readonly notes: string[];
}

interface Dictionaries {
  readonly entities: IdDictionary;
  readonly relations: IdDictionary;
}

async function readTable(
  table: Table,
  { entities, relations }: Dictionaries,
  options: FactOptions,
) {
  const { names: columns, time } = findFactColumns(table, columnsFor(table, options));
  const readEntity = idReader(table, [columns[0], columns[2]], options);
  const readers = [readEntity, idReader(table, [columns[1]], options), readEntity];
  if (!options.columns && !options.first) {
    const [first, second, third] = columns.map((column) => table.describeColumn(column));
    const when = time.map((column) => table.describeColumn(column)).join(' with ');
    table.note(`subject is ${first}, relation ${second}, object ${third}, time ${when}.`);
  }
  const [subjects, kinds, objects] = columns.map(() => new GrowingArray(Int32Array));
  const timeColumn = new TimeColumn(table, time, options);
  const marked = new MarkedRows();
  await table.forEachRow((row) => {
    const ids = columns.map((column, part) => readers[part](row.cells[column]) ?? '');
    const empty = columns[ids.indexOf('')];
    const problem =
      empty === undefined ? timeColumn.push(row) : { column: empty, fault: 'marks a missing id' };
    if (problem) {
      timeColumn.values.truncate(subjects.length);
      return problem;
    }
    marked.add(row);
    subjects.push(entities.add(ids[0]));
    kinds.push(relations.add(ids[1]));
    objects.push(entities.add(ids[2]));
    return undefined;
  });
  marked.check(table, entities, [subjects.values, objects.values]);
  const { times, layout: timeLayout } = timeColumn.finish(table);
  const { encoding, delimiter, comments } = options;
  const names = [
    ...columns.map((column) => nameColumn(table, column)),
    nameTimeColumns(table, time),
  ];
  const layout = {
    first: { columns: names, width: table.width },
    header: table.header,
    decimalIds: options.decimalIds ?? [entities, relations].some(({ ids }) => hasDecimalIds(ids)),
    ...timeLayout,
    encoding,
    delimiter,
    comments,
  };
  return {
    columns: { subjects: subjects.values, relations: kinds.values, objects: objects.values, times },
    layout: JSON.parse(JSON.stringify(layout)) as LoadedFacts['layout'],
    table,
  };
}

/** The names of the tokens, followed by those of the things that no fact mentions. */
async function nameTokens(
  tokens: readonly string[],
  { path, count = 0, encoding }: { path?: string; count?: number; encoding?: string },
): Promise<readonly string[]> {
  const areNumbers = tokens.every((token) => /^\d+$/.test(token));
  if (!path) {
    const isCounted = areNumbers && tokens.every((token) => Number(token) < count);
    const all = Array.from({ length: isCounted ? count : 0 }, (_, id) => String(id));
    return [...new Set([...tokens, ...all])];
  }
  const names = await readNames(path, encoding);
  // Some folders have name files although their facts are spelt out.
  if (!areNumbers) return tokens;
  const unnamed = tokens.find((token) => !names.has(token));
  if (unnamed)
    throw new InputError(`The facts use the id ${unnamed}, but ${path} has no name for it.`);
  return [...new Set([...tokens.map((token) => names.get(token) as string), ...names.values()])];
}

/** Reads facts as `readFacts` does, and says how. */
export async function loadFacts(source: Source, options: FactOptions = {}): Promise<LoadedFacts> {
  const path = source instanceof URL ? fileURLToPath(source) : source;
  const files = typeof path === 'string' ? await findFactFiles(path) : undefined;
  const dictionaries = { entities: new IdDictionary(), relations: new IdDictionary() };
  const readPart = (part: Source, given: FactOptions) => {
    const kind = {
      noun: 'fact',
      leastWidth: 4,
      names: namesAmong(given.columns ?? given.first?.columns),
      header: given.header,
    };
    return withTable(part, kind, given, (table) => readTable(table, dictionaries, given));
  };
  const train = await readPart(files?.train ?? source, options);
  const later = { ...options, ...train.layout };
  const valid = files?.valid ? await readPart(files.valid, later) : undefined;
  const test = files?.test ? await readPart(files.test, later) : undefined;

  for (const [noun, { ids }] of Object.entries(dictionaries))
    noteLookalikes(train.table, ids, noun);

  const counts = files?.counts ? await readCounts(files.counts) : [];
  const [entityNames, relationNames] = await Promise.all(
    (['entities', 'relations'] as const).map((part, index) =>
      nameTokens(restoreIds(train.table, dictionaries[part].ids), {
        path: files?.[part],
        count: counts[index],
        encoding: options.encoding,
      }),
    ),
  );
  const build = ({ columns }: typeof train) =>
    factsFromColumns({ ...columns, entityNames, relationNames });
  return {
    splits: { train: build(train), valid: valid && build(valid), test: test && build(test) },
    layout: train.layout,
    notes: [train, valid, test].flatMap((part) => part?.table.notes ?? []),
  };
}

/**
 * Reads the facts of a temporal knowledge graph: one file or records, which all go in `train`, or
 * a folder of `train`, `valid` and `test` files, with or without files of names.
 *
 * @example const { train, valid, test } = await readFacts('icews14s')
 */
export async function readFacts(source: Source, options: FactOptions = {}): Promise<FactSplits> {
  return (await loadFacts(source, options)).splits;
}
