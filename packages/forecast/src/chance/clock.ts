import { bisectRight, median } from 'd3-array';
import { roundLength } from '../protocols/splits.ts';
import type { Timeline } from '../timeline.ts';

/** A log's training events span about this many periods at most, unless their length is given. */
const PERIODS = 200;

/** A round length of time for a log's periods, and no less than the usual gap between its steps. */
export function choosePeriod({ times }: Timeline, end: number): number {
  const gap = median(times.slice(1, end), (time, step) => time - times[step]) as number;
  return Math.max(roundLength((times[end - 1] - times[0]) / PERIODS) ?? 0, gap);
}

/** Measures a timeline in the periods that forecasts look ahead by: of some length, or else snapshots. */
export class Clock {
  /** Each step's time, in periods. */
  readonly ticks: readonly number[];
  readonly #offsets: readonly number[];

  constructor({ times, offsets }: Timeline, period?: number) {
    this.ticks = times.map((time, step) => (period ? (time - times[0]) / period : step));
    this.#offsets = offsets;
  }

  /** The first step more than `periods` after the one before `step`. `periods` may be negative. */
  stepAfter(step: number, periods: number): number {
    return bisectRight(this.ticks, this.ticks[step - 1] + periods + 1e-9);
  }

  eventsBetween(from: number, to: number): number {
    return (this.#offsets[to] - this.#offsets[from]) / 2;
  }

  /** How many events a period has held lately, before `step`. */
  rateBefore(step: number): number {
    const elapsed = this.ticks[step - 1] + 1;
    const over = (periods: number) =>
      this.eventsBetween(this.stepAfter(step, -periods), step) / Math.min(periods, elapsed);
    return (over(1) + over(4) + over(16)) / 3;
  }
}
