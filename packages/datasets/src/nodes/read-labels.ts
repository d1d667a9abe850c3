import { counted } from '@driftgraph/core';
import { checkDifferent, findColumn, listColumns, namesAmong } from '../columns/given-columns.ts';
import { firstNamed, LABELS, NODES, ROW_NUMBERS, simplifyName, WINDOWS } from '../columns/names.ts';
import type { ColumnName, NotingOptions, Source } from '../options.ts';
import { withTable } from '../table/open-table.ts';
import type { Row } from '../table/row.ts';
import type { Problem, Table } from '../table/table.ts';
import { isMissing } from '../values/kind.ts';
import { quote } from '../wording.ts';
import { noteLookalikes, restoreIds } from './ids.ts';
import { type IdReader, idReader } from './numeric-ids.ts';

export interface LabelOptions extends NotingOptions {
  /** The node and the label; for a timeline, the window before them. */
  labelColumns?: readonly ColumnName[];
}

const MOST_WINDOWS = 1_000_000;

/** The node and the label, among the columns that are not `taken`. */
function findLabelColumns(table: Table, taken: number[]): number[] {
  const header = table.header ?? [];
  let node = firstNamed(header, NODES, taken);
  let label = firstNamed(header, LABELS, [...taken, node]);
  let free = Array.from({ length: table.width }, (_, column) => column).filter(
    (column) => ![...taken, node, label].includes(column),
  );
  const needed = Number(node < 0) + Number(label < 0);
  if (free.length > needed && table.header) {
    const named = free.filter(
      (column) => !ROW_NUMBERS.includes(simplifyName(header[column] ?? '')),
    );
    if (named.length >= needed) free = named;
  }
  if (free.length < needed || (table.header && label < 0 && free.length > needed)) {
    throw table.refuse(
      `a column of nodes and a column of labels are needed, such as node,label. ${listColumns(table)}`,
    );
  }
  if (node < 0) node = free.shift() as number;
  if (label < 0) label = free[0];
  if (needed > 0 && (table.header || table.width > taken.length + 2)) {
    table.note(
      `nodes are ${table.describeColumn(node)}, and labels ${table.describeColumn(label)}.`,
    );
  }
  return [node, label];
}

function findGivenColumns(table: Table, names: readonly ColumnName[], count: number): number[] {
  if (names.length !== count) throw table.refuse(`labelColumns must name ${count} columns.`);
  const columns = names.map((name) => findColumn(table, name));
  checkDifferent(table, columns);
  return columns;
}

function addLabel(
  labels: Map<string, string>,
  { cells }: Row,
  [node, label]: number[],
  readId: IdReader,
): Problem | undefined {
  const id = readId(cells[node]);
  if (!id) return { column: node, fault: 'marks a missing id' };
  // With any value missing, pandas writes the class 1 as 1.0.
  const value = (cells[label] ?? '').replace(/^(-?\d+)[.,]0$/, '$1');
  const earlier = labels.get(id);
  if (earlier && value && earlier !== value) {
    return {
      column: node,
      fault: `has the label ${quote(value)}, but had ${quote(earlier)} before`,
    };
  }
  labels.set(id, earlier || value);
  return undefined;
}

/** Leaves out nodes with no label. Among text labels, "NA" and "None" may be real ones. */
function finishLabels(table: Table, labels: Map<string, string>): Map<string, string> {
  const classes = [...new Set(labels.values())];
  const isNumbered = classes.every((label) => isMissing(label) || /^-?\d+$/.test(label));
  const isAbsent = (label: string) =>
    isMissing(label) && (isNumbered || !/^(?:na|none)$/i.test(label));
  const absent = new Set(classes.filter(isAbsent));
  noteLookalikes(table, classes, 'labels');
  const [givenIds, givenValues] = [[...labels.keys()], [...labels.values()]];
  const [ids, values] = [restoreIds(table, givenIds), restoreIds(table, givenValues)];
  if (absent.size === 0 && ids === givenIds && values === givenValues) return labels;
  return new Map(ids.flatMap((id, row) => (absent.has(values[row]) ? [] : [[id, values[row]]])));
}

function report(table: Table, read: number, kept: number, { onNote }: LabelOptions): void {
  if (kept === 0) throw table.refuse('there are no labels.');
  if (kept < read) table.note(`left out ${counted(read - kept, 'row')} with no label.`);
  for (const note of new Set(table.notes)) onNote?.(note);
}

async function labelsIn(table: Table, options: LabelOptions) {
  const { labelColumns } = options;
  const columns = labelColumns
    ? findGivenColumns(table, labelColumns, 2)
    : findLabelColumns(table, []);
  const read = new Map<string, string>();
  const readId = idReader(table, [columns[0]], options);
  await table.forEachRow((row) => addLabel(read, row, columns, readId));
  const labels = finishLabels(table, read);
  report(table, read.size, labels.size, options);
  return labels;
}

/**
 * Reads a node and its label from each row, into a Map. It also reads `clusters.csv`.
 *
 * @example (await readLabels('teams.csv')).get('ann') // 'sales'
 */
export function readLabels(
  source: Source,
  options: LabelOptions = {},
): Promise<Map<string, string>> {
  const kind = { noun: 'label', leastWidth: 2, names: namesAmong(options.labelColumns) };
  return withTable(source, kind, options, (table) => labelsIn(table, options));
}

function findTimelineColumns(table: Table): number[] {
  const window = firstNamed(table.header ?? [], WINDOWS);
  if (window >= 0) return [window, ...findLabelColumns(table, [window])];
  throw table.refuse(
    `a timeline needs a header such as window,node,cluster. ${listColumns(table)}`,
  );
}

async function timelineIn(table: Table, options: LabelOptions) {
  const { labelColumns } = options;
  const [column, ...columns] = labelColumns
    ? findGivenColumns(table, labelColumns, 3)
    : findTimelineColumns(table);
  const read: Map<string, string>[] = [];
  const readId = idReader(table, [columns[0]], options);
  await table.forEachRow((row) => {
    const window = Number(row.cells[column] || NaN);
    if (!(Number.isInteger(window) && window >= 0 && window < MOST_WINDOWS)) {
      return { column, fault: `is not a whole number from 0 to ${MOST_WINDOWS - 1}` };
    }
    read[window] ??= new Map();
    return addLabel(read[window], row, columns, readId);
  });
  const windows = Array.from(read, (labels) => finishLabels(table, labels ?? new Map()));
  const total = (all: Map<string, string>[]) => all.reduce((sum, { size }) => sum + size, 0);
  report(table, total(read), total(windows), options);
  return windows;
}

/** Reads `window,node,cluster` rows into a Map of labels for each window, counted from 0. */
export function readTimeline(
  source: Source,
  options: LabelOptions = {},
): Promise<Map<string, string>[]> {
  const kind = { noun: 'label', leastWidth: 3, names: namesAmong(options.labelColumns) };
  return withTable(source, kind, options, (table) => timelineIn(table, options));
}

/** Reads a timeline if the header has a column of windows, and labels otherwise. */
export function readLabelsOrTimeline(
  source: Source,
  options: NotingOptions = {},
): Promise<Map<string, string> | Map<string, string>[]> {
  const kind = { noun: 'label', leastWidth: 2, names: [] };
  return withTable(source, kind, options, async (table) => {
    const hasWindows = table.width > 2 && firstNamed(table.header ?? [], WINDOWS) >= 0;
    return hasWindows ? timelineIn(table, options) : labelsIn(table, options);
  });
}
