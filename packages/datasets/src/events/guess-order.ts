import { listColumns } from '../columns/given-columns.ts';
import { withClock } from '../columns/named-time.ts';
import {
  DATES,
  FRACTIONS,
  overlap,
  type Profile,
  profileColumn,
  TEXT,
  UNIX,
  WHOLE,
} from '../columns/profile.ts';
import type { Table } from '../table/table.ts';

/** Places of columns, from 0. */
export interface EventOrder {
  readonly source: number;
  readonly target: number;
  readonly time: number[];
  readonly weight?: number;
}

type Verdict = 'yes' | 'no' | 'unsure';

/** A first look settles most files. The rest get a second, which sees past a sorted beginning. */
const LOOKS = [2000, 200_000];
const MANY_ROWS = 30;

/** The first line of a KONECT file, which has `u v weight t`. */
export const KONECT: RegExp = /^%\s*(sym|asym|bip)\b/;

/** Whether the data speaks for `t u v` over `u v t`. */
function timeComesFirst([first, second, third]: Profile[], complete: boolean): Verdict {
  if (first.rank === TEXT || second.rank === DATES || third.rank === DATES) return 'no';
  if (first.rank === DATES) return 'yes';
  const [asPair, asLastPair] = [overlap(first, second), overlap(second, third)];
  if (second.rank === TEXT && third.rank === TEXT) return asPair > asLastPair ? 'no' : 'yes';
  if (asPair >= asLastPair && asPair > 0) return 'no';
  if (first.rank >= FRACTIONS && first.rank > Math.max(second.rank, third.rank)) return 'yes';
  if (third.rank >= FRACTIONS && third.rank > second.rank) return 'no';

  // Only the ids are left to tell: the two node columns draw on one set, and times do not.
  const rows = first.cells.length;
  const loops = second.cells.filter((cell, row) => cell === third.cells[row]).length;
  if (first.distinct.size === 1 || asLastPair < 0.2 || loops > rows / 2) return 'no';
  if (third.sorted && (!first.sorted || rows < MANY_ROWS)) return 'no';
  if (asLastPair > 10 * asPair) return complete || asPair === 0 ? 'yes' : 'unsure';
  const repeats = rows >= Math.max(MANY_ROWS, 3 * third.distinct.size);
  if (!repeats || asLastPair < 0.8 || asPair > 0.8 * asLastPair) return 'no';
  // The beginning of a file sorted by source has few sources, too.
  return complete ? 'yes' : 'unsure';
}

const isYears = ({ rank, least, most }: Profile) => rank === WHOLE && least >= 1800 && most <= 2100;

/** Whether the data speaks for `u v weight t` over `u v t`. */
function timeComesFourth([first, second, third, fourth]: Profile[]): Verdict {
  if (fourth.rank === TEXT || third.rank >= UNIX) return 'no';
  if (third.rank === TEXT) return first.rank === second.rank ? 'yes' : 'no';
  if (fourth.rank >= UNIX) return second.rank === third.rank || third.rank > TEXT ? 'yes' : 'no';
  if (isYears(third) || fourth.distinct.size === 1) return 'no';
  if (third.distinct.size === 1 || isYears(fourth)) return 'yes';
  const rows = third.cells.length;
  const fewValues = third.distinct.size <= 20;
  const dwarfs = fourth.rank === WHOLE && fourth.most >= 10 * Math.max(third.most, -third.least);
  if (third.sorted) return dwarfs && fourth.sorted && rows < MANY_ROWS ? 'yes' : 'no';
  if (fourth.sorted && (rows >= MANY_ROWS || fourth.most > third.most)) {
    return fourth.counter && !fewValues && third.rank === WHOLE ? 'unsure' : 'yes';
  }
  if (dwarfs && third.most <= 100) return 'yes';
  return fourth.rank === WHOLE && fourth.distinct.size > 2 * third.distinct.size ? 'unsure' : 'no';
}

/** Whether the rows are numbered, as in `i u v t`. */
function hasRowNumbers([first, second, third, fourth]: Profile[]): boolean {
  if (!first.counter || first.cells.length < 2 || fourth.rank === TEXT) return false;
  if (second.rank === TEXT && third.rank === TEXT) return true;
  return first.cells.length >= 5 && overlap(second, third) > overlap(first, second);
}

/** Tells the usual layouts of a file with no header apart. `u v t` wins a tie. */
export async function guessOrder(table: Table): Promise<EventOrder> {
  const askForColumns = (reason: string) =>
    table.refuse(
      `${reason} ${listColumns(table)} Name the source, the target and the time with --columns.`,
    );
  const isKonect = table.comments.some((comment) => KONECT.test(comment));
  if (table.width < (isKonect ? 4 : 3)) throw askForColumns('there is no time column.');
  if (isKonect) return { source: 0, target: 1, weight: 2, time: [3] };

  const firstTime = withClock(table, 0);
  if (firstTime.length > 1 && table.width > 3) return { time: firstTime, source: 2, target: 3 };

  for (let look = 0; ; look++) {
    const { rows, complete } = await table.lookAhead(LOOKS[look]);
    const columns = [0, 1, 2, 3].map((column) => profileColumn(rows, column));
    const [first, second, third] = columns;
    const isFinal = complete || look === LOOKS.length - 1;
    const isPlain = columns.some(({ rank }) => rank >= UNIX) || first.rank === TEXT;
    const isPair = overlap(first, second) > 2 * overlap(second, third);
    const [timeFirst, timeFourth] = [timeComesFirst(columns, complete), timeComesFourth(columns)];
    const isSettled = isPlain || third.rank === FRACTIONS || isPair;
    if (!isFinal && (!isSettled || (table.width > 3 && !isPlain))) continue;

    if (hasRowNumbers(columns)) {
      throw askForColumns(
        'the first column could be row numbers (--columns 2,3,4) or times (2,3,1).',
      );
    }
    const outranked = first.rank >= UNIX && columns[3].rank < UNIX;
    if (timeFirst !== 'no' && timeFourth === 'yes' && !outranked) {
      throw askForColumns('the time could be first (--columns 2,3,1) or fourth (1,2,4).');
    }
    if (timeFirst === 'yes') return { time: firstTime, source: 1, target: 2 };
    if (timeFirst === 'unsure') {
      throw askForColumns('the time could be third (--columns 1,2,3) or first (2,3,1).');
    }
    if (timeFourth === 'unsure') {
      throw askForColumns('the time could be third (--columns 1,2,3) or fourth (1,2,4).');
    }
    if (second.rank === DATES && first.rank !== DATES && third.rank !== DATES) {
      return { source: 0, time: [1], target: 2 };
    }
    const time = timeFourth === 'yes' ? 3 : 2;
    const later = profileColumn(rows.slice(0, LOOKS[0]), 4);
    if (columns[time].rank < UNIX && later.rank >= UNIX) {
      throw askForColumns(`the time could be in column ${time + 1} or in column 5.`);
    }
    if (columns[time].rank === TEXT) throw askForColumns('no column holds times.');
    const weight = time === 3 && third.rank !== TEXT ? 2 : undefined;
    return { source: 0, target: 1, time: withClock(table, time), weight };
  }
}
