import { parseDate } from '../values/dates.ts';
import { anyReading } from '../values/numbers.ts';
import { DATE_WORD, isSerialRange } from '../values/time-units.ts';
import { firstNamed, MEASURES, simplifyName, TIMES, WEIGHTS } from './names.ts';
import { isBareClock, isDated, type Profile } from './profile.ts';

const TIME_WORD =
  /time(?!out|zone|s$)|date(?!d?by)|^ts|(?:[_ .]ts|[_ .]at|edat|[_ .]on)$|^(?:onset|start|interval)$/i;
/** Of two columns of dates, this one says when the thing happened. */
const OCCURRENCE = /event|occur|incident|happen/i;
/** Of something other than the event's beginning: its end, the record's upkeep, or a node's life. */
const OTHER_TIME =
  /(?<![a-z])(?:end|last|due|dob)|stop|finish|termin|clos|drop|arriv|receiv|deliver|durat|talk|updat|modif|edit|added|upload|ingest|insert|retriev|birth|join|regist|sign.?up|expir|releas/i;

/** Whether two columns give the same days, near enough for any time zone. */
function agree(a: Profile, b: Profile): boolean {
  const seconds = ({ kind, cells, most }: Profile, row: number) =>
    kind === 'unix'
      ? Number(cells[row]) / 1000 ** Math.round(Math.log10(most / 1e9) / 3)
      : anyReading(parseDate(cells[row]));
  const rows = [...a.cells.keys()].slice(0, 100);
  return !rows.some((row) => Math.abs(seconds(a, row) - seconds(b, row)) > 1.6 * 86_400);
}

/** The likeliest times, each as its columns. More than one means that the header does not settle it. */
export function findNamedTimes(
  header: readonly string[],
  profileOf: (column: number) => Profile,
): number[][] {
  const named = (...names: string[]) => firstNamed(header, names);
  // Beside "time", t is the target.
  const sureNames = ['timestamp', 'ts', ...(named('time') < 0 ? ['t'] : [])];
  const columns = header.flatMap((name, column) => {
    const simple = simplifyName(name);
    if (name === '' || WEIGHTS.includes(simple) || MEASURES.includes(simple)) return [];
    const profile = profileOf(column);
    const place = TIMES.indexOf(simple);
    const byName = place >= 0 ? 2 : TIME_WORD.test(name) ? 1 : 0;
    const isOther = OTHER_TIME.test(name);
    const isSerial = DATE_WORD.test(name) && isSerialRange(profile.least, profile.most);
    const isDay = profile.kind === 'date' || (isSerial && profile.kind === 'whole');
    const dated = isDay || (profile.kind === 'unix' && byName > 0);
    const isText = profile.kind === 'text' || profile.kind === 'empty';
    // Dates outrank a column that is merely called "time", which may hold durations.
    const isSure = dated ? byName > 0 : sureNames.includes(simple) && !isText;
    const score = isSure ? 4 + byName : dated ? 1.5 : isText ? byName / 4 : byName;
    const vote = !isOther ? score : dated ? Math.min(score, 2.5) - 0.25 : score / 2;
    return vote > 0 ? { column, name, place, profile, dated, isDay, isSerial, isOther, vote } : [];
  });
  columns.sort((a, b) => b.vote - a.vote || a.place - b.place);
  const [top] = columns;
  if (!top) return [];
  // A familiar name does not outvote dates that say otherwise: "timestamp" may be the upload.
  const left = columns.filter((other) =>
    top.dated && other.dated
      ? other === top || (other.isOther === top.isOther && !agree(top.profile, other.profile))
      : other.vote === top.vote && other.place === top.place,
  );
  const occurrences = left.filter(({ name }) => OCCURRENCE.test(name));

  const [year, month, day] = ['year', 'month', 'day'].map((name) => named(name));
  const clocks = columns.filter(
    ({ name, profile, isOther }) =>
      !isOther &&
      (profile.kind === 'clock' ||
        (/time|zeit/i.test(name) && (isBareClock(profile) || (top.isSerial && profile.most < 1)))),
  );
  const hours = [named('hour', 'hr'), named('minute', 'min'), named('second', 'sec')];
  const hourParts = hours.filter((_, part) => hours.slice(0, part + 1).every((at) => at >= 0));
  const clock = clocks.length > 0 ? [clocks[0].column] : hourParts;
  return (occurrences.length === 1 ? occurrences : left).map((time) => {
    const { column, profile } = time;
    if (
      year >= 0 &&
      month >= 0 &&
      !isDated(profile) &&
      (column === year || clocks.includes(time))
    ) {
      return day < 0 ? [year, month] : [year, month, day, ...clock];
    }
    const hasClock = profile.cells.some((cell) => cell.includes(':'));
    return time.isDay && !hasClock ? [column, ...clock] : [column];
  });
}
