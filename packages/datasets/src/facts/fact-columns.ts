import {
  checkDifferent,
  findColumn,
  findTimeColumns,
  listColumns,
} from '../columns/given-columns.ts';
import { findNamedTime, withClock } from '../columns/named-time.ts';
import {
  firstNamed,
  isKnownName,
  OBJECTS,
  RELATIONS,
  ROW_NUMBERS,
  SUBJECTS,
  simplifyName,
} from '../columns/names.ts';
import { DATES, overlap, profileColumn, TEXT, UNIX } from '../columns/profile.ts';
import type { ColumnName } from '../options.ts';
import type { Table } from '../table/table.ts';

export interface FactColumns {
  /** The subject, the relation and the object. */
  readonly names: number[];
  readonly time: number[];
}

const askForColumns = (table: Table, reason: string) =>
  table.refuse(
    `${reason} ${listColumns(table)} Name the subject, the relation, the object and the time with --columns.`,
  );

/** `subject relation object time`, unless the data shows that the time comes first. */
function guessColumns(table: Table): FactColumns {
  if (table.width < 4)
    throw askForColumns(table, 'a fact needs four columns, one of them the time.');
  const profiles = [0, 1, 2, 3, 4].map((column) => profileColumn(table.sample, column));
  const [first, , , fourth, fifth] = profiles;
  const timeFirst =
    first.rank === DATES ||
    (first.rank > TEXT && fourth.rank === TEXT) ||
    (first.rank === UNIX && profiles.slice(1, 4).every(({ rank }) => rank < UNIX));
  if (!timeFirst && fourth.rank === TEXT)
    throw askForColumns(table, 'the fourth column does not hold times.');
  if (!timeFirst && fourth.rank < UNIX && fifth.rank >= UNIX) {
    throw askForColumns(table, 'the time could be in column 4 or in column 5.');
  }
  const time = withClock(table, timeFirst ? 0 : 3);
  const names = [0, 1, 2].map((column) => column + (timeFirst ? time.length : 0));
  const [subjects, relations, objects] = names.map((column) => profileColumn(table.sample, column));
  if (subjects.rank === TEXT && overlap(subjects, relations) > overlap(subjects, objects)) {
    throw askForColumns(
      table,
      'the relation does not seem to stand between the subject and the object.',
    );
  }
  return { names, time };
}

function findNamedColumns(table: Table, header: readonly string[]): FactColumns {
  const names: number[] = [];
  for (const usual of [SUBJECTS, RELATIONS, OBJECTS]) names.push(firstNamed(header, usual, names));
  const time = findNamedTime(table, names);
  if (time.length === 0) {
    if (!header.some(isKnownName)) return guessColumns(table);
    throw askForColumns(table, 'no column is named as a time.');
  }
  const left = header.flatMap((name, column) =>
    [...names, ...time].includes(column) || ROW_NUMBERS.includes(simplifyName(name)) ? [] : column,
  );
  const missing = names.filter((column) => column < 0).length;
  if (missing > 0 && missing !== left.length) {
    throw askForColumns(table, 'a subject, relation or object column is missing.');
  }
  return { names: names.map((column) => (column < 0 ? (left.shift() as number) : column)), time };
}

/** Finds what each column is for: from the options, the header, or else the data. */
export function findFactColumns(table: Table, given?: readonly ColumnName[]): FactColumns {
  if (!given) return table.header ? findNamedColumns(table, table.header) : guessColumns(table);
  if (given.length !== 4) {
    throw table.refuse('--columns takes the subject, the relation, the object and the time.');
  }
  const names = given.slice(0, 3).map((name) => findColumn(table, name));
  const time = findTimeColumns(table, given[3]);
  checkDifferent(table, [...names, ...time]);
  return { names, time };
}
