import type { Table } from '../table/table.ts';
import { quoteSome } from '../wording.ts';
import { columnsNamed, MEASURES, simplifyName, TIMES, WEIGHTS } from './names.ts';
import { DATES, profileColumn, TEXT, UNIX } from './profile.ts';

const TIME_WORD =
  /time(?!out|zone|s$)|date(?!d?by)|^ts|(?:[_ .]ts|[_ .]at|edat|[_ .]on)$|^onset$|^start$/i;
const BEGINNING = /start|begin|creat|sent|onset|first|event/i;

/** The columns of the time, by the header and the first rows. Empty if there is none. */
export function findNamedTime(table: Table, taken: readonly number[]): number[] {
  const header = (table.header ?? []).map((name, column) => (taken.includes(column) ? '' : name));
  // Beside "time", t is the target.
  const sureNames = [
    'timestamp',
    'ts',
    ...(columnsNamed(header, ['time']).length > 0 ? [] : ['t']),
  ];
  const columns = header.flatMap((name, column) => {
    const simple = simplifyName(name);
    if (name === '' || WEIGHTS.includes(simple) || MEASURES.includes(simple)) return [];
    const { rank, clock } = profileColumn(table.sample, column);
    const place = TIMES.indexOf(simple);
    const named = place >= 0 ? 2 : TIME_WORD.test(name) ? 1 : 0;
    const dated = !clock && (rank === DATES || (rank === UNIX && named > 0));
    // Dates outrank a column that is merely called "time", which may hold durations.
    const isSure = dated ? named > 0 : sureNames.includes(simple) && rank > TEXT;
    const score = isSure ? 4 + named : dated ? 1.5 : rank === TEXT ? named / 4 : named;
    return score > 0 ? { column, name, place, clock, dated, score } : [];
  });
  const top = Math.max(...columns.map(({ score }) => score));
  let best = columns.filter(({ score }) => score === top).sort((a, b) => a.place - b.place);
  if (best.length === 0) return [];

  const isRepeated = best.length > 1 && best[0].place === best[1].place;
  if (isRepeated) {
    const beginnings = best.filter(({ name }) => BEGINNING.test(name));
    if (beginnings.length !== 1) {
      const names = quoteSome(best.map(({ name }) => name));
      throw table.refuse(`the time could be any of ${names}. Choose with --columns.`);
    }
    best = beginnings;
  }

  const [year, month, day] = ['year', 'month', 'day'].map(
    (name) => columnsNamed(header, [name])[0],
  );
  const isSplit =
    year !== undefined && month !== undefined && (best[0].clock || best[0].column === year);
  const date = isSplit ? [year, month, ...(day === undefined ? [] : [day])] : [best[0].column];
  const hasClock = table.sample.some(({ cells }) => cells[date[0]]?.includes(':'));
  const isDay = isSplit || (best[0].dated && profileColumn(table.sample, date[0]).rank === DATES);
  const clocks = columns.filter(
    ({ clock, name }) => clock && !/end|stop|durat|call|talk/i.test(name),
  );
  return isDay && !hasClock && clocks.length > 0 ? [...date, clocks[0].column] : date;
}

/** In a file with no header, a time of day may follow its date. */
export function withClock(table: Table, column: number): number[] {
  const [date, next] = [column, column + 1].map((at) => profileColumn(table.sample, at));
  const hasClock = date.cells.some((cell) => cell.includes(':'));
  return date.rank === DATES && !hasClock && next.clock ? [column, column + 1] : [column];
}
