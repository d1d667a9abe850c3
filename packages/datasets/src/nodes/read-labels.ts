import { counted } from '@driftgraph/core';
import { checkDifferent, findColumn, listColumns, namesAmong } from '../columns/given-columns.ts';
import { firstNamed, LABELS, NODES, ROW_NUMBERS, simplifyName, WINDOWS } from '../columns/names.ts';
import type { ColumnName, NotingOptions, Source } from '../options.ts';
import { withTable } from '../table/open-table.ts';
import type { Table } from '../table/table.ts';
import { isMissing } from '../values/kind.ts';
import { quote } from '../wording.ts';
import { noteLookalikes, restoreIds } from './ids.ts';
import { idReader } from './numeric-ids.ts';

export interface LabelOptions extends NotingOptions {
  /** The node and the label; for a timeline, the window before them. */
  labelColumns?: readonly ColumnName[];
}

type Labels = Map<string, string>;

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

/** The node, the label and, in a timeline, the window. */
function findColumns(table: Table, isTimeline: boolean, given?: readonly ColumnName[]): number[] {
  if (given) {
    const count = isTimeline ? 3 : 2;
    if (given.length !== count) throw table.refuse(`labelColumns must name ${count} columns.`);
    const columns = given.map((name) => findColumn(table, name));
    checkDifferent(table, columns);
    return [...columns.slice(-2), columns[0]];
  }
  if (!isTimeline) return findLabelColumns(table, []);
  const window = firstNamed(table.header ?? [], WINDOWS);
  if (window >= 0) return [...findLabelColumns(table, [window]), window];
  throw table.refuse(
    `a timeline needs a header such as window,node,cluster. ${listColumns(table)}`,
  );
}

/** Leaves out nodes with no label. Among text labels, "NA" and "None" may be real ones. */
function finishLabels(table: Table, labels: Labels): Labels {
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

/** The labels of each window. A file that is not a timeline has one. */
async function readWindows(table: Table, isTimeline: boolean, options: LabelOptions) {
  const [node, label, column] = findColumns(table, isTimeline, options.labelColumns);
  const read: Labels[] = [];
  const readId = idReader(table, [node], options);
  await table.forEachRow(({ cells }) => {
    const window = isTimeline ? Number(cells[column] || NaN) : 0;
    if (!(Number.isInteger(window) && window >= 0 && window < MOST_WINDOWS)) {
      return { column, fault: `is not a whole number from 0 to ${MOST_WINDOWS - 1}` };
    }
    const id = readId(cells[node]);
    if (!id) return { column: node, fault: 'marks a missing id' };
    // With any value missing, pandas writes the class 1 as 1.0.
    const value = (cells[label] ?? '').replace(/^(-?\d+)[.,]0$/, '$1');
    read[window] ??= new Map();
    const earlier = read[window].get(id);
    if (earlier && value && earlier !== value) {
      const fault = `has the label ${quote(value)}, but had ${quote(earlier)} before`;
      return { column: node, fault };
    }
    read[window].set(id, earlier || value);
    return undefined;
  });
  const windows = Array.from(read, (labels) => finishLabels(table, labels ?? new Map()));
  const [all, kept] = [read, windows].map((some) => some.reduce((sum, { size }) => sum + size, 0));
  if (kept === 0) throw table.refuse('there are no labels.');
  if (kept < all) table.note(`left out ${counted(all - kept, 'row')} with no label.`);
  for (const note of new Set(table.notes)) options.onNote?.(note);
  return windows;
}

const kindOf = (leastWidth: number, { labelColumns }: LabelOptions) => ({
  noun: 'label',
  leastWidth,
  names: namesAmong(labelColumns),
});

/**
 * Reads a node and its label from each row, into a Map. It also reads `clusters.csv`.
 *
 * @example (await readLabels('teams.csv')).get('ann') // 'sales'
 */
export async function readLabels(source: Source, options: LabelOptions = {}): Promise<Labels> {
  const read = (table: Table) => readWindows(table, false, options);
  return (await withTable(source, kindOf(2, options), options, read))[0];
}

/** Reads `window,node,cluster` rows into a Map of labels for each window, counted from 0. */
export function readTimeline(source: Source, options: LabelOptions = {}): Promise<Labels[]> {
  const read = (table: Table) => readWindows(table, true, options);
  return withTable(source, kindOf(3, options), options, read);
}

/** Reads a timeline if the header has a column of windows, and labels otherwise. */
export function readLabelsOrTimeline(
  source: Source,
  options: NotingOptions = {},
): Promise<Labels | Labels[]> {
  return withTable(source, kindOf(2, {}), options, async (table) => {
    const isTimeline = table.width > 2 && firstNamed(table.header ?? [], WINDOWS) >= 0;
    const windows = await readWindows(table, isTimeline, options);
    return isTimeline ? windows : windows[0];
  });
}
