import { InputError } from '@driftgraph/core';
import { DateTime, Info } from 'luxon';

/** A length on the calendar, whose seconds vary. */
export interface CalendarLength {
  readonly unit: 'days' | 'months';
  readonly count: number;
}

function zoneOf(name: string = 'UTC') {
  const zone = Info.normalizeZone(/^[+-]/.test(name) ? `UTC${name}` : name);
  if (zone.isValid) return zone;
  throw new InputError(`"${name}" is not a time zone. Give one such as Europe/Berlin or +01:00.`);
}

export const inZone = (seconds: number, zone?: string): DateTime =>
  DateTime.fromSeconds(seconds, { zone: zoneOf(zone), locale: 'en' });

/** Such as `2024-03-04T00:00:00+01:00`. */
export const formatMoment = (seconds: number, zone?: string): string =>
  inZone(seconds, zone).toISO({ suppressMilliseconds: true }) ?? '';

/** The edges of windows of this length, of which one starts at `origin`. Default: the last New Year or midnight before `start`. */
export function calendarEdges(
  { unit, count }: CalendarLength,
  start: number,
  origin?: number,
  zone?: string,
): (index: number) => number {
  const first =
    origin === undefined
      ? inZone(start, zone).startOf(unit === 'days' ? 'day' : 'year')
      : inZone(origin, zone);
  if (!first.isValid)
    throw new InputError(`The time ${origin ?? start} is no date, so it has no calendar.`);
  return (index) => first.plus({ [unit]: count * index }).toSeconds();
}
