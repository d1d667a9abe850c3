import type { Readings } from './numbers.ts';

const MONTHS =
  'january february march april may june july august september october november december'.split(
    ' ',
  );
const DAYS_IN_MONTH = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];

/** In hours. Abbreviations that several zones share, such as CST, IST and BST, are not here. */
const ZONES = new Map(
  Object.entries({ z: 0, ut: 0, utc: 0, gmt: 0, cet: 1, cest: 2, eet: 2, eest: 3, jst: 9 }).concat(
    Object.entries({ est: -5, edt: -4, mst: -7, mdt: -6, pst: -8, pdt: -7 }),
  ),
);

const ISO = /^\d{4}-\d\d-\d\d(?:[T ](?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{1,9})?Z?)?$/;
const COMPACT = /^((?:19|20)\d\d)(\d\d)(\d\d)[t _-]?(\d\d)(\d\d)(\d\d(?:\.\d+)?)?(?=$|[ z+-])/;
/** Git puts the year between the clock and the offset, or writes Unix seconds and an offset. */
const GIT = /(:\d\d) (\d{4}) ([+-]\d{4})$/;
const GIT_RAW = /^(\d{9,10}) ([+-])(\d\d)(\d\d)$/;
/** As pandas and Python write a length of time: `3 days 04:05:06`. */
const DURATION = /^(-?\d+) days?(?:,? \+?(\d\d?):(\d\d):(\d\d(?:\.\d+)?))?$/;
const CLOCK =
  /(?:^|(?<=\d)[t_]|(?<=\d{4}):|,? +(?:at +)?)(\d{1,2})(?::(\d\d)(?::(\d\d(?:[.,]\d+)?))?|(?= ?[ap]\.?m))(?: ?([ap])\.?m\.?)?(?: ?([a-z]{1,4}\b)?(?:([+-])(\d\d?):?(\d\d)?)?)?(?![^ ])/;
/** After an offset, a zone's name only explains it. */
const ZONE_NAME = /(?<=[+-]\d\d:?\d\d|\dz) ?(?:\([^()]*\)|\[[^[\]]*\]|[a-z]{3,4})$/;
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +/;
const YEAR_FIRST = /^(\d{4})(?:[-/ 年] ?|\. ?(?=\d+\.))(\d\d?)(?:[-/. 月] ?(\d\d?)[.日]?|月)?$/;
const EIGHT_DIGITS = /^(1[89]\d\d|20\d\d)(\d\d)(\d\d)$/;
const YEAR_LAST = /^(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)$/;
const DAY_AND_NAME = /^(?:(\d\d?)(?:st|nd|rd|th)?[-/. ]*)?([a-z]{3,9})[-/., ]*(\d{4}|\d\d)$/;
const NAME_AND_DAY = /^([a-z]{3,9})[-/. ]+(\d\d?)(?:st|nd|rd|th)?[-/, ]+(\d{4}|\d\d)$/;
const YEAR_AND_NAME = /^(\d{4})[-/ ]([a-z]{3,9})[-/ ](\d\d?)$/;

const NAME = `(?:${MONTHS.map((month) => `${month}|${month.slice(0, 3)}`).join('|')})\\.?`;
const TIME =
  '\\d\\d?:\\d\\d(?::\\d\\d(?:\\.\\d+)?)?(?: ?[ap]m)?(?:z| ?(?:utc|gmt)| ?[+-]\\d\\d:?\\d\\d)?';

/** A date that splitting on spaces would cut into pieces. */
export const DATE_WITH_SPACES: RegExp = new RegExp(
  `\\b(?:\\d{1,4}[-/.]\\d\\d?[-/.]\\d{1,4} ${TIME}|(?:\\d\\d? ${NAME}|${NAME} \\d\\d?,?) \\d{4}(?: ${TIME})?)`,
  'i',
);

function startOfDay(year: number, month: number, day: number): number {
  const isLeap = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
  const days = month === 2 && isLeap ? 29 : DAYS_IN_MONTH[month - 1];
  // Programs write the year 1 for "no date".
  return year >= 100 && day >= 1 && day <= days ? Date.UTC(year, month - 1, day) / 1000 : NaN;
}

function secondsInDay(hours = '0', minutes = '0', seconds = '0'): number {
  const total = 3600 * Number(hours) + 60 * Number(minutes) + Number(seconds);
  return Number(minutes) < 60 && Number(seconds) < 61 && total <= 86_400 ? total : NaN;
}

/** Two digits mean 1969 to 2068, as in POSIX. */
const fullYear = (digits: string) =>
  Number(digits) + (digits.length > 2 ? 0 : Number(digits) < 69 ? 2000 : 1900);

const monthOf = (name: string) => MONTHS.findIndex((month) => month.startsWith(name)) + 1;

function parseDay(text: string): Readings {
  let match = YEAR_FIRST.exec(text) ?? EIGHT_DIGITS.exec(text);
  if (match) return startOfDay(Number(match[1]), Number(match[2]), Number(match[3] ?? 1));
  match = YEAR_LAST.exec(text);
  if (match) {
    const [, first, separator, second, last] = match;
    const mayLeadWithYear = first.length === 2 && last.length === 2 && separator !== '.';
    return [
      startOfDay(fullYear(last), Number(second), Number(first)),
      startOfDay(fullYear(last), Number(first), Number(second)),
      mayLeadWithYear ? startOfDay(fullYear(first), Number(second), Number(last)) : NaN,
    ];
  }
  match = DAY_AND_NAME.exec(text);
  // "Mar-24" is a month to some spreadsheets and a day to others.
  if (match && (match[1] || match[3].length === 4)) {
    return startOfDay(fullYear(match[3]), monthOf(match[2]), Number(match[1] ?? 1));
  }
  match = NAME_AND_DAY.exec(text);
  if (match) return startOfDay(fullYear(match[3]), monthOf(match[1]), Number(match[2]));
  match = YEAR_AND_NAME.exec(text);
  return match ? startOfDay(Number(match[1]), monthOf(match[2]), Number(match[3])) : NaN;
}

function digitsAt(text: string, from: number, to: number): number {
  let value = 0;
  for (let at = from; at < to; at++) value = 10 * value + text.charCodeAt(at) - 48;
  return value;
}

/** The spelling of most large logs, read with no pieces of text made. */
function parseIso(text: string): number {
  const day = startOfDay(digitsAt(text, 0, 4), digitsAt(text, 5, 7), digitsAt(text, 8, 10));
  if (text.length === 10) return day;
  const end = Math.max(20, text.length - (text.endsWith('Z') ? 1 : 0));
  const clock =
    3600 * digitsAt(text, 11, 13) + 60 * digitsAt(text, 14, 16) + digitsAt(text, 17, 19);
  return day + clock + digitsAt(text, 20, end) / 10 ** (end - 20);
}

/** Whether the text is a time of day with no date. */
export const isClock = (text: string): boolean => {
  const lowered = text.toLowerCase().replace(/\s/g, ' ');
  return text.length < 40 && CLOCK.exec(lowered)?.[0] === lowered;
};

export const isDuration = (text: string): boolean => DURATION.test(text);

/**
 * Unix seconds, read day first, month first and year first. UTC unless the text has a zone.
 * `offsets` gathers the zones in seconds east of UTC, with NaN for a date that has none.
 */
export function parseDate(given: string, offsets?: Set<number>): Readings {
  if (given.length < 4 || given.length > 80) return NaN;
  if (ISO.test(given)) {
    offsets?.add(given.endsWith('Z') ? 0 : NaN);
    return parseIso(given);
  }
  const duration = DURATION.exec(given);
  if (duration) return 86_400 * Number(duration[1]) + secondsInDay(...duration.slice(2));
  const raw = GIT_RAW.exec(given);
  if (raw) {
    offsets?.add(Number(`${raw[2]}1`) * secondsInDay(raw[3], raw[4]));
    return Number(raw[1]);
  }
  const text = given
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .replace(WEEKDAY, '')
    .replace(COMPACT, (_, y, m, d, h, min, s = '00') => `${y}-${m}-${d} ${h}:${min}:${s}`)
    .replace(GIT, '$1 $3 $2')
    .replace(ZONE_NAME, '');
  const clock = CLOCK.exec(text);
  const [whole = '', hour = '0', minutes, seconds, half, zone, sign, ...shift] = clock ?? [];
  const named = 3600 * (ZONES.get(zone ?? 'z') ?? NaN);
  const offset = sign ? Number(`${sign}1`) * secondsInDay(...shift) : named;
  offsets?.add(sign || zone ? offset : NaN);
  if (half && Number(hour) > 12) return NaN;
  const hours = half ? String((Number(hour) % 12) + (half === 'p' ? 12 : 0)) : hour;
  const time = secondsInDay(hours, minutes, seconds?.replace(',', '.')) - offset;
  const rest = clock ? text.slice(0, clock.index) + text.slice(clock.index + whole.length) : text;
  const day = rest === '' ? 0 : parseDay(rest.trim());
  return typeof day === 'number' ? day + time : day.map((start) => start + time);
}

/**
 * One time, as a user types it: a date as Unix seconds, or else a number as it is. NaN if it is
 * neither, or if day and month cannot be told apart.
 *
 * @example parseTime('2 Jan 1970') // 86400
 */
export function parseTime(text: string): number {
  const readings = new Set([parseDate(text.trim())].flat().filter(Number.isFinite));
  if (readings.size > 0) return readings.size === 1 ? [...readings][0] : NaN;
  return Number.isFinite(Number(text.trim() || NaN)) ? Number(text) : NaN;
}
