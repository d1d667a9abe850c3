import {
  checkDifferent,
  findColumn,
  findColumnList,
  findTimeColumns,
  listColumns,
} from '../columns/given-columns.ts';
import { findNamedTime } from '../columns/named-time.ts';
import {
  columnsNamed,
  firstNamed,
  ITEMS,
  isKnownName,
  LABELS,
  MEASURES,
  PAIRS,
  ROW_NUMBERS,
  simplifyName,
  stemsOf,
  USERS,
  WEIGHTS,
} from '../columns/names.ts';
import { DATES, profileColumn } from '../columns/profile.ts';
import type { ColumnName } from '../options.ts';
import type { Table } from '../table/table.ts';
import { quote } from '../wording.ts';
import { type EventOrder, guessOrder, KONECT } from './guess-order.ts';

export interface EventColumns extends EventOrder {
  readonly features: number[];
  /** Whether the file says that sources and targets are different kinds of thing. */
  readonly hasTwoKinds: boolean;
}

const ASK = 'Name the source, the target and the time with --columns.';

/** Columns such as `node1` and `node2`, or `person_a` and `person_b`. */
function numberedPairs(header: readonly string[]): number[][] {
  const names = header.map((name) => stemsOf(name).at(-1) ?? '');
  return names.flatMap((name, source) => {
    const partner = name.replace(/1$/, '2').replace(/a$/, 'b');
    const target = partner === name || name.length < 2 ? -1 : names.indexOf(partner);
    const isOneOfMany = names.includes(name.replace(/1$/, '3').replace(/a$/, 'c'));
    const isOther = /feat|class|label|group|time|date|attr|^[cfx]1$/.test(name);
    return target < 0 || isOneOfMany || isOther ? [] : [[source, target]];
  });
}

/** The source and the target, where their names go together. */
function findNamedPair(table: Table, names: readonly string[]): number[] | undefined {
  // "From" and "to" may be dates, too.
  const header = names.map((name, column) =>
    isKnownName(name) && profileColumn(table.sample, column).rank === DATES ? '' : name,
  );
  const pairsOf = ([sources, targets]: readonly [string[], string[]]) =>
    columnsNamed(header, sources).flatMap((source) =>
      columnsNamed(header, targets).map((target) => [source, target]),
    );
  // Bare, these two are times. In start_station and end_station they are places.
  const places = pairsOf([['start'], ['end']]).filter(
    ([start]) => simplifyName(header[start]) !== 'start',
  );
  const tiers = [PAIRS.flatMap(pairsOf), pairsOf([USERS, ITEMS]), numberedPairs(header), places];
  const pairs = tiers.find((tier) => tier.length > 0) ?? [];
  if (pairs.length > 1) {
    const [one, other] = pairs.map((pair) =>
      pair.map((column) => quote(names[column])).join(' and '),
    );
    const choice =
      one === other ? `a name in ${one} is used twice` : `the nodes could be ${one}, or ${other}`;
    throw table.refuse(`${choice}. ${ASK}`);
  }
  return pairs[0];
}

/** The source and the target, from names that do not go together, or as all that is left. */
function findLoosePair(header: readonly string[], time: number[]): number[] | undefined {
  const [sources, targets] = [0, 1].map((side) => {
    const names = [...PAIRS.flatMap((pair) => pair[side]), ...(side === 0 ? USERS : ITEMS)];
    const sure = names.filter((name) => name.length > 1 && name !== 'subject');
    return columnsNamed(header, sure).filter((column) => !time.includes(column));
  });
  if (sources.length === 1 && targets.length === 1) return [sources[0], targets[0]];
  const others = [ROW_NUMBERS, WEIGHTS, MEASURES, LABELS].flat();
  const left = header.flatMap((name, column) =>
    time.includes(column) || others.includes(simplifyName(name)) ? [] : column,
  );
  if (left.length !== 2) return undefined;
  const isSide = (column: number, side: number) =>
    PAIRS.some((pair) => pair[side].includes(simplifyName(header[column])));
  return isSide(left[1], 0) || isSide(left[0], 1) ? left.toReversed() : left;
}

async function findNamedOrder(table: Table, header: readonly string[]): Promise<EventOrder> {
  const named = findNamedPair(table, header);
  const time = findNamedTime(table, named ?? []);
  if (!named && time.length === 0 && !header.some(isKnownName)) return guessOrder(table);
  if (time.length === 0) {
    throw table.refuse(`no column is named as a time. ${listColumns(table)} ${ASK}`);
  }
  const [source, target] = named ?? findLoosePair(header, time) ?? [];
  if (source === undefined) {
    throw table.refuse(`a source or a target column is missing. ${listColumns(table)} ${ASK}`);
  }
  return { source, target, time, weight: await findNamedWeight(table, [source, target, ...time]) };
}

/** The column that is named as a weight, if it is not `taken` and its first rows have any. */
export async function findNamedWeight(
  table: Table,
  taken: readonly number[],
): Promise<number | undefined> {
  const weight = firstNamed(table.header ?? [], WEIGHTS, taken);
  if (weight < 0) return undefined;
  const { rows } = await table.lookAhead(2000);
  return rows.some(({ cells }) => cells[weight]) ? weight : undefined;
}

function findGivenOrder(table: Table, columns: readonly ColumnName[]): EventOrder {
  if (columns.length < 3 || columns.length > 4) {
    throw table.refuse('--columns takes the source, the target, the time and perhaps a weight.');
  }
  return {
    source: findColumn(table, columns[0]),
    target: findColumn(table, columns[1]),
    time: findTimeColumns(table, columns[2]),
    weight: columns.length > 3 ? findColumn(table, columns[3]) : undefined,
  };
}

/** Only columns that are named as features count: any other could be a label. */
function findNamedFeatures(table: Table, taken: (number | undefined)[]): number[] {
  const header = table.header ?? [];
  const last = header.findLastIndex((name) => name !== '');
  const isList = /features$/.test(simplifyName(header[last] ?? ''));
  return Array.from({ length: table.width }, (_, column) => column).filter((column) => {
    if (taken.includes(column)) return false;
    if (
      !(isList && column >= last) &&
      !/^(?:edge|event)?feat(?:ures?)?\d+$/.test(simplifyName(header[column] ?? ''))
    ) {
      return false;
    }
    return table.sample.some(({ cells }) => /^[-+.\d][^[\]]*$/.test(cells[column] ?? ''));
  });
}

/** Finds what each column is for: from the options, the header, or else the data. */
export async function findEventColumns(
  table: Table,
  given: { columns?: readonly ColumnName[]; eventFeatures?: readonly ColumnName[] },
): Promise<EventColumns> {
  const { header } = table;
  const order = given.columns
    ? findGivenOrder(table, given.columns)
    : await (header ? findNamedOrder(table, header) : guessOrder(table));
  const taken = [order.source, order.target, ...order.time];
  checkDifferent(table, order.weight === undefined ? taken : [...taken, order.weight]);
  const features = given.eventFeatures
    ? findColumnList(table, given.eventFeatures)
    : findNamedFeatures(table, [...taken, order.weight]);
  const isNamed = (column: number, names: string[]) =>
    stemsOf(header?.[column] ?? '').some((stem) => names.includes(stem));
  const hasTwoKinds =
    [USERS, ITEMS].every((names) => isNamed(order.source, names) || isNamed(order.target, names)) ||
    table.comments.some((comment) => KONECT.exec(comment)?.[1] === 'bip');
  return { ...order, features, hasTwoKinds };
}
