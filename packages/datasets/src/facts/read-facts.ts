import { fileURLToPath } from 'node:url';
import { checkOptions, counted, InputError } from '@driftgraph/core';
import { type FactSplits, factsFromColumns, IdDictionary } from '@driftgraph/temporal-graph';
import { likelyLayouts } from '../columns/by-values.ts';
import { findReading, saveReading, withTimedTable } from '../columns/find-reading.ts';
import { firstNamed, RELATIONS } from '../columns/names.ts';
import { columnsOf, describeReading } from '../columns/reading.ts';
import { NodeColumns } from '../events/node-columns.ts';
import { noteLookalikes, restoreIds } from '../nodes/ids.ts';
import { hasDecimalIds, idReader } from '../nodes/numeric-ids.ts';
import { TIMED_OPTIONS } from '../option-names.ts';
import type { FirstFile, KeptRows, Source, TimedOptions, TimeLayout } from '../options.ts';
import type { Table } from '../table/table.ts';
import { GrowingArray } from '../values/growing-array.ts';
import { TimeColumn } from '../values/time-column.ts';
import { findFactFiles, readCounts, readNames } from './fact-folder.ts';

export type FactOptions = TimedOptions;

export interface LoadedFacts {
  /** A single file is all in `train`. */
  readonly splits: FactSplits;
  /** JSON that can be passed back as options, to read more facts of the same kind. */
  readonly layout: FactOptions & TimeLayout & { first: FirstFile };
  /** Sentences for the user on what was chosen or left out. */
  readonly notes: string[];
  /** How many facts were left out for having no object, as a protest has none. */
  readonly withoutObject: number;
  /** How many rows `skipBadRows` left out. */
  readonly skippedRows: number;
  /** With `keepRows`, those of `train`. */
  readonly rows?: KeptRows;
}

async function readTable(
  table: Table,
  { entities, relations }: Record<'entities' | 'relations', IdDictionary>,
  options: FactOptions,
) {
  const reading = await findReading(table, options);
  const { source, relation = -1, target } = reading;
  if (!options.columns && !options.first) table.note(`${describeReading(table, reading)}.`);
  const readEntity = idReader(table, [source, target], options);
  const readRelation = idReader(table, [relation], options);
  const [ends, kinds] = [new NodeColumns(entities), new GrowingArray(Int32Array)];
  const timeColumn = new TimeColumn(table, reading.time, options);
  const cells: string[][] = [];
  let withoutObject = 0;
  await table.forEachRow((row) => {
    const subject = readEntity(row.cells[source]);
    const kind = readRelation(row.cells[relation]);
    const object = readEntity(row.cells[target]);
    if (!subject || !kind)
      return { column: subject ? relation : source, fault: 'marks a missing id' };
    const problem = timeColumn.push(row);
    if (problem || !object) {
      timeColumn.values.truncate(ends.length);
      if (!problem) withoutObject++;
      return problem;
    }
    ends.push(subject, object, row);
    kinds.push(relations.add(kind));
    if (options.keepRows) cells.push(row.cells);
    return undefined;
  });
  if (ends.length === 0)
    throw table.refuse(`no fact has an object in ${table.describeColumn(target)}.`);
  if (withoutObject > 0) table.note(`left out ${counted(withoutObject, 'fact')} with no object.`);
  const { sources: subjects, targets: objects } = ends.finish(table);
  const { times, layout: timeLayout } = timeColumn.finish(table);
  const decimalIds =
    options.decimalIds ?? [entities, relations].some(({ ids }) => hasDecimalIds(ids));
  const layout = { ...saveReading(table, reading, options), decimalIds, ...timeLayout };
  return {
    columns: { subjects, relations: kinds.values, objects, times },
    layout: JSON.parse(JSON.stringify(layout)) as LoadedFacts['layout'],
    ...{ table, cells, withoutObject },
  };
}

const filesOf = (source: Source) => {
  const path = source instanceof URL ? fileURLToPath(source) : source;
  return typeof path === 'string' ? findFactFiles(path) : undefined;
};

/** Whether the source has relations, and so is facts rather than events. It uses up a stream. */
export async function holdsFacts(source: Source, options: FactOptions = {}): Promise<boolean> {
  if (await filesOf(source)) return true;
  if (options.columns) return options.columns.length === 4;
  return withTimedTable(source, 'event', options, async (table) => {
    if (table.width < 4 || table.comments.some((line) => line.startsWith('%'))) return false;
    if (table.hasOwnNames) {
      if (firstNamed(table.header ?? [], RELATIONS) >= 0) return true;
      // Whatever it is called, a spare column between the two ends is the relation.
      const reading = await findReading(table, options);
      const { source, target } = reading;
      return target === source + 2 && !columnsOf(reading).includes(source + 1);
    }
    return (await likelyLayouts(table, table.width)).some(({ layout }) => /^t?u[r-]v/.test(layout));
  });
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
  const files = await filesOf(source);
  const dictionaries = { entities: new IdDictionary(), relations: new IdDictionary() };
  const readPart = (part: Source, given: FactOptions) =>
    withTimedTable(part, 'fact', given, (table) => readTable(table, dictionaries, given));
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
  const parts = [train, valid, test].flatMap((part) => part ?? []);
  const { subjects, relations, objects, times } = train.columns;
  const spell = (names: readonly string[], column: Int32Array) =>
    Array.from(column, (at) => names[at]);
  return {
    splits: { train: build(train), valid: valid && build(valid), test: test && build(test) },
    layout: train.layout,
    notes: parts.flatMap(({ table }) => table.notes),
    withoutObject: parts.reduce((sum, part) => sum + part.withoutObject, 0),
    skippedRows: parts.reduce((sum, part) => sum + part.table.skippedRows, 0),
    rows: options.keepRows
      ? {
          header: train.table.header,
          cells: train.cells,
          times,
          subjects: spell(entityNames, subjects),
          relations: spell(relationNames, relations),
          objects: spell(entityNames, objects),
        }
      : undefined,
  };
}

/**
 * Reads the facts of a temporal knowledge graph: one file or records, which all go in `train`, or
 * a folder of `train`, `valid` and `test` files, with or without files of names.
 *
 * @example const { train, valid, test } = await readFacts('icews14s')
 */
export async function readFacts(source: Source, options: FactOptions = {}): Promise<FactSplits> {
  checkOptions('readFacts', options, TIMED_OPTIONS);
  return (await loadFacts(source, options)).splits;
}
