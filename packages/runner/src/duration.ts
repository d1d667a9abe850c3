import { InputError } from '@driftgraph/core';

const SECONDS: Record<string, number> = {
  '': 1,
  s: 1,
  m: 60,
  min: 60,
  h: 3600,
  d: 86_400,
  w: 604_800,
};

/** `7d` in seconds. A bare number stays as it is, in the unit of the file's times. */
export function parseDuration(duration: string | number): number {
  if (typeof duration === 'number') return duration;
  // A capital M often means months, which have no fixed length.
  const [, count, unit] =
    /^(\d*\.?\d+(?:e[+-]?\d+)?) ?(|[sSmhHdDwW]|min)$/.exec(duration.trim()) ?? [];
  if (Number(count) > 0) return Number(count) * SECONDS[unit.toLowerCase()];
  throw new InputError(
    `"${duration}" is not a length of time. Give a number above 0, bare or with s, m, h, d or w, such as 7d. track takes mo and y too.`,
  );
}
