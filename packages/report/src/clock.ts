import { range, tickStep } from 'd3-array';
import { utcTickInterval } from 'd3-time';

/** What the times mean. With none of these they are plain numbers. */
export interface Clock {
  /** Times are Unix seconds, to be shown as dates. */
  readonly dates?: boolean;
  /** For dates: an IANA name, an offset such as `+02:00`, or seconds east of UTC. Default UTC. */
  readonly timeZone?: string | number;
  /** Times are seconds from some start, to be shown as "day 2, 12:00". */
  readonly elapsed?: boolean;
}

const DAY = 86_400;
const OFFSET = /^(?:UTC|GMT|Z)?(?:([+-])(\d\d?):?(\d\d)?(?::(\d\d))?)?$/i;
const zoneFormats = new Map<string, Intl.DateTimeFormat>();

function offsetName(timeZone: string, time: number): string {
  const format =
    zoneFormats.get(timeZone) ??
    new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' });
  zoneFormats.set(timeZone, format);
  return format.format(1000 * time).split(' ')[1];
}

/** Seconds east of UTC. Only a named zone needs Intl, which is slow to load. */
function offsetAt(time: number, { dates, timeZone = '' }: Clock): number {
  if (!dates) return 0;
  if (typeof timeZone === 'number') return timeZone;
  const [, sign, hours = 0, minutes = 0, seconds = 0] =
    OFFSET.exec(timeZone) ?? OFFSET.exec(offsetName(timeZone, time)) ?? [];
  return (sign === '-' ? -1 : 1) * (3600 * +hours + 60 * +minutes + +seconds);
}

/** A date whose UTC fields are what the clock shows. */
const onTheWall = (time: number, clock: Clock) =>
  new Date(Math.round(1000 * (time + offsetAt(time, clock))));

/** 7200 as `+02:00`. */
const formatOffset = (seconds: number): string =>
  (seconds < 0 ? '-' : '+') + new Date(1000 * Math.abs(seconds)).toISOString().slice(11, 16);

/** For people, and never rounded to the minute or day. */
export function formatTime(time: number, clock: Clock): string {
  if (!clock.dates && !clock.elapsed) return String(+time.toPrecision(15));
  const [date, hour] = onTheWall(time, clock).toISOString().slice(0, -5).split('T');
  const day = clock.dates ? date : `day ${Math.floor(time / DAY) + 1}`;
  if (hour === '00:00:00') return day;
  return `${day}${clock.dates ? ' ' : ', '}${hour.replace(/:00$/, '')}`;
}

/** For files: ISO 8601 on the clock's own time, or the number as it was read. */
export function timeCell(time: number, clock: Clock): string | number {
  if (!clock.dates) return time;
  const offset = offsetAt(time, clock);
  const text = onTheWall(time, clock).toISOString().replace('.000Z', 'Z');
  return offset === 0 ? text : text.replace('Z', formatOffset(offset));
}

export function describeClock({ dates, timeZone, elapsed }: Clock): string {
  if (dates && timeZone) {
    const name = typeof timeZone === 'number' ? formatOffset(timeZone) : timeZone;
    return `Times are in ${name.replace(/^[+-]/, 'UTC$&')}.`;
  }
  if (dates) return 'Times are in UTC, or as the file wrote them if it named no zone.';
  return elapsed
    ? 'Times are taken as seconds, with 0 as the start of day 1.'
    : 'Times are the file’s own numbers.';
}

/** About `count` steps of a round length: from at or before `first`, to after `last`. */
export function roundTimes(first: number, last: number, count: number, clock: Clock): number[] {
  if (!(last > first)) return [first, first + 1];
  // Elapsed time has hours and days, but no months.
  if (clock.dates || (clock.elapsed && last - first < 3 * DAY * count)) {
    const [from, to] = [first, last].map((time) => onTheWall(time, clock));
    const interval = utcTickInterval(from, to, count);
    const walls = interval?.range(interval.floor(from), interval.offset(interval.floor(to), 2));
    if (walls && +to > +from) {
      return walls
        .map((wall) => +wall / 1000)
        .map((wall) => wall - offsetAt(wall - offsetAt(wall, clock), clock));
    }
  }
  const unit = clock.elapsed ? DAY : 1;
  const step = unit * tickStep(first / unit, last / unit, count);
  const [from, to] = [first, last].map((time) => Math.floor(time / step));
  return range(to - from + 2).map((steps) => (from + steps) * step);
}
