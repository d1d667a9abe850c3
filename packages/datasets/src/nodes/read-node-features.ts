import { dirname, join } from 'node:path';
import { counted, createMatrix, InputError, type Matrix, rowOf } from '@driftgraph/core';
import { IdDictionary } from '@driftgraph/temporal-graph';
import { findColumnList, findNamed, listColumns, namesAmong } from '../columns/given-columns.ts';
import { firstNamed, isNamed, LABELS, NODES, ROW_NUMBERS, simplifyName } from '../columns/names.ts';
import { type ByteInput, collectBytes, withInput } from '../input/open-input.ts';
import type { ColumnName, NotingOptions, Source } from '../options.ts';
import { openTable } from '../table/open-table.ts';
import { isValue } from '../table/row.ts';
import type { Table } from '../table/table.ts';
import { FeatureColumns, isBoolean } from '../values/feature-columns.ts';
import { quote, quoteSome } from '../wording.ts';
import { restoreIds } from './ids.ts';
import { hasDecimalIds, idReader } from './numeric-ids.ts';
import { readLabels } from './read-labels.ts';

export interface NodeFeatureOptions extends NotingOptions {
  /** The columns of numbers. Default: all but the node's, and those named as labels. */
  featureColumns?: readonly ColumnName[];
  /** The `names` of an earlier file. If this one has a header, its columns are matched to them. */
  savedNames?: readonly string[];
}

/** Row `r` of the matrix belongs to `ids[r]`. */
interface NamedRows {
  readonly ids: readonly string[];
  readonly matrix: Matrix;
  readonly names?: string[];
  readonly notes: string[];
}

function findFeatureColumns(table: Table, node: number): number[] {
  const all = Array.from({ length: table.width }, (_, column) => column);
  const header = table.header ?? [];
  const nameOf = (column: number) => simplifyName(header[column] ?? 'x');
  // Beside x, a column y is a coordinate.
  const hasX = header.map(simplifyName).includes('x');
  const labelNames = [...LABELS, 'labels', 'target'].filter((name) => name !== 'y' || !hasX);
  const isFeature = (column: number) =>
    !isNamed(header[column], labelNames) &&
    !ROW_NUMBERS.includes(nameOf(column)) &&
    table.sample.some(({ cells }) => isValue(cells[column]) || isBoolean(cells[column]));
  const features = all.filter((column) => column !== node && isFeature(column));
  if (features.length === 0) throw table.refuse(`no column holds features. ${listColumns(table)}`);
  const unused = all.filter(
    (column) =>
      column !== node && !isFeature(column) && table.sample.some(({ cells }) => cells[column]),
  );
  if (unused.length > 0) {
    const names = unused.map((column) => table.describeColumn(column)).slice(0, 8);
    table.note(
      `labels, row numbers and text are not features, so these are left out: ${names.join(', ')}.`,
    );
  }
  return features;
}

async function readTable(table: Table, options: NodeFeatureOptions): Promise<NamedRows> {
  const node = Math.max(0, firstNamed(table.header ?? [], NODES));
  const columns = options.featureColumns
    ? findColumnList(table, options.featureColumns)
    : ((table.header && options.savedNames?.map((name) => findNamed(table, name))) ??
      findFeatureColumns(table, node));
  const named = new Set(columns.map((column) => table.header?.[column] ?? ''));
  const names = named.size === columns.length && !named.has('') ? [...named] : undefined;
  const features = new FeatureColumns(table, columns, options.decimal);
  const dictionary = new IdDictionary();
  const readId = idReader(table, [node], options);
  await table.forEachRow((row) => {
    const id = readId(row.cells[node]);
    if (!id) return { column: node, fault: 'marks a missing id' };
    if (dictionary.indexOf(id) >= 0) {
      return { column: node, fault: 'is the id of an earlier row, but each node has one row' };
    }
    const problem = features.push(row);
    if (!problem) dictionary.add(id);
    return problem;
  });
  return {
    ids: restoreIds(table, dictionary.ids),
    matrix: features.finish(),
    names,
    notes: table.notes,
  };
}

/** An array has no ids. Its rows follow the `clusters.csv` of its run, or the ids' own numbers. */
async function nameRows({ name, path }: ByteInput, rows: number, ids: readonly string[]) {
  if (path?.endsWith('embeddings.npy')) {
    const table = join(dirname(path), 'clusters.csv');
    const clusters = await readLabels(table, { decimalIds: hasDecimalIds(ids) }).catch(
      () => undefined,
    );
    if (clusters?.size === rows) return [...clusters.keys()];
  }
  const fitsFrom = (first: number) =>
    ids.every(
      (id) => /^(?:0|[1-9]\d*)$/.test(id) && Number(id) >= first && Number(id) < first + rows,
    );
  const first = fitsFrom(0) ? 0 : rows === ids.length && fitsFrom(1) ? 1 : undefined;
  if (first !== undefined) return Array.from({ length: rows }, (_, row) => String(first + row));
  throw new InputError(
    `${name} has ${counted(rows, 'row')} and no ids, so the nodes must be numbered from 0 to ${rows - 1}. They are ${quoteSome(ids, 3)}. Use a table with the id in its first column.`,
  );
}

async function readArray(input: ByteInput, ids: readonly string[]): Promise<NamedRows> {
  const { decodeNpy } = await import('@driftgraph/store');
  const { shape, data } = decodeNpy(await collectBytes(input.chunks), input.name);
  const [rows, columns = 1] = shape;
  if (shape.length === 0 || shape.length > 2 || data.length === 0) {
    throw new InputError(
      `${input.name} has the shape (${shape.join(', ')}), not (nodes, features).`,
    );
  }
  const matrix = createMatrix(rows, columns, data);
  const bad = matrix.data.findIndex((value) => !Number.isFinite(value));
  if (bad >= 0) {
    throw new InputError(
      `${input.name} has ${data[bad]} at [${Math.floor(bad / columns)}, ${bad % columns}], which is not a finite 32-bit number.`,
    );
  }
  return { ids: await nameRows(input, rows, ids), matrix, notes: [] };
}

function alignRows(name: string, given: NamedRows, ids: readonly string[]): Matrix {
  const dictionary = new IdDictionary(given.ids);
  const aligned = createMatrix(ids.length, given.matrix.columns);
  const sums = new Float64Array(aligned.columns);
  const missing: number[] = [];
  for (const [node, id] of ids.entries()) {
    const row = dictionary.indexOf(id);
    if (row < 0) missing.push(node);
    else {
      const values = rowOf(given.matrix, row);
      rowOf(aligned, node).set(values);
      for (let column = 0; column < values.length; column++) sums[column] += values[column];
    }
  }
  const found = ids.length - missing.length;
  if (missing.length > found) {
    throw new InputError(
      `${name} has rows for only ${found} of the ${counted(ids.length, 'node')}. Its ids are ${quoteSome(given.ids, 3)}, and ${quote(ids[missing[0]])} is not among them.`,
    );
  }
  const mean = sums.map((sum) => sum / found);
  for (const node of missing) rowOf(aligned, node).set(mean);
  if (missing.length > 0) {
    const examples = quoteSome(
      missing.map((node) => ids[node]),
      3,
    );
    given.notes.push(
      `${name}: the mean row stands in for ${counted(missing.length, 'node')} with none: ${examples}.`,
    );
  }
  if (given.ids.length > found) {
    given.notes.push(
      `${name}: left out ${counted(given.ids.length - found, 'row')} for nodes with no events.`,
    );
  }
  return aligned;
}

/**
 * Reads a table, word2vec text or a `.npy` array, and returns a row for each of the graph's nodes,
 * in the graph's order. The result can serve as node features or as a starting embedding.
 * `names` are the columns' names, if the file gives each its own.
 */
export function readNodeFeatures(
  source: Source,
  { ids }: { readonly ids: readonly string[] },
  options: NodeFeatureOptions = {},
): Promise<Matrix & { names?: string[] }> {
  return withInput(source, async (input) => {
    const kind = {
      noun: 'feature',
      leastWidth: 2,
      hasSizeLine: true,
      names: namesAmong(options.featureColumns ?? options.savedNames),
    };
    const given =
      input.kind === 'npy'
        ? await readArray(input, ids)
        : await readTable(await openTable(input, kind, options), {
            decimalIds: hasDecimalIds(ids),
            ...options,
          });
    const aligned = alignRows(input.name, given, ids);
    for (const note of given.notes) options.onNote?.(note);
    return given.names ? { ...aligned, names: given.names } : aligned;
  });
}
