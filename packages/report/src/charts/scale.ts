import { DAY, formatNumber, formatTime } from '../format.ts';
import type { Axis } from './chart.ts';

interface Tick {
  readonly value: number;
  readonly text: string;
}

const [MINUTE, HOUR] = [60, 3600];
const MONTH = 30.44 * DAY;
const CLOCK_STEPS = [
  ...[1, 2, 5, 10, 15, 30].flatMap((count) => [count, count * MINUTE]),
  ...[1, 2, 3, 6, 12].map((count) => count * HOUR),
  ...[1, 2, 4, 7, 14].map((count) => count * DAY),
].sort((a, b) => a - b);

/** The smallest round step of at least `least`: 1, 2 or 5 times a power of ten, or a clock's. */
export function roundStep(least: number, dates = false): number {
  if (dates) {
    const weeks = Math.ceil(least / (7 * DAY));
    return CLOCK_STEPS.find((step) => step >= least) ?? weeks * 7 * DAY;
  }
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}

function multiples(low: number, high: number, step: number): number[] {
  const first = Math.ceil(low / step - 1e-9);
  const length = Math.floor(high / step + 1e-9) - first + 1;
  return Array.from({ length }, (_, i) => (first + i) * step + 0);
}

function dateTicks(low: number, high: number, count: number): Tick[] {
  const least = (high - low) / count;
  if (least <= 14 * DAY) {
    const step = roundStep(least, true);
    return multiples(low, high, step).map((value) => ({
      value,
      text: formatTime(value, true, step).slice(step < DAY ? 5 : 0),
    }));
  }
  const months = [1, 2, 3, 6].find((n) => n * MONTH >= least) ?? 12 * Math.ceil(least / MONTH / 12);
  return multiples(low / MONTH - 1, high / MONTH + 1, months)
    .map((month) => Date.UTC(1970, month) / 1000)
    .filter((value) => value >= low && value <= high)
    .map((value) => ({ value, text: formatTime(value, true, DAY).slice(0, months < 12 ? 7 : 4) }));
}

/** At most about `count` round values from `low` to `high`, at least `leastStep` apart. */
export function ticksOf(
  [low, high]: readonly number[],
  axis: Axis,
  count: number,
  leastStep: number,
): Tick[] {
  if (axis.hidden) return [];
  if (axis.dates) return dateTicks(low, high, count);
  if (axis.log && high >= 10 * low) {
    const [from, to] = [low, high].map(Math.log10);
    return multiples(from, to, Math.ceil((to - from) / count)).map((power) => ({
      value: 10 ** power,
      text: formatNumber(10 ** power),
    }));
  }
  const step = Math.max(leastStep, roundStep((high - low) / count));
  return multiples(low, high, step).map((value) => ({
    value,
    // Years read badly with a comma.
    text: high >= 10_000 && step >= 1 ? formatNumber(value) : formatTime(value, false, step),
  }));
}

const warp = (value: number, axis: Axis) => (axis.log ? Math.log(value) : value);

/** The lowest and highest value, moved apart by `margin` of their distance, and never equal. */
export function domainOf(values: readonly number[], axis: Axis, margin: number): number[] {
  const warped = values.length > 0 ? values.map((value) => warp(value, axis)) : [0];
  const low = warped.reduce((a, b) => Math.min(a, b));
  const high = warped.reduce((a, b) => Math.max(a, b));
  const padding = high > low ? margin * (high - low) : 1;
  return [low - padding, high + padding].map((value) => (axis.log ? Math.exp(value) : value));
}

/** From values in the domain to pixels from `from` to `to`. */
export function scaleOf(
  domain: readonly number[],
  axis: Axis,
  from: number,
  to: number,
): (value: number) => number {
  const [low, high] = domain.map((value) => warp(value, axis));
  return (value) => from + ((warp(value, axis) - low) / (high - low)) * (to - from);
}
