import { roundStep } from '../charts/scale.ts';
import { formatTime } from '../format.ts';
import type { Communities, Events, Timeline } from '../report.ts';

/** A stretch of time, with the clusters that hold in it. */
export interface Period {
  readonly start: number;
  /** The start, for people. */
  readonly name: string;
  /** It holds the events from `firstEvent` to `endEvent` − 1. */
  readonly firstEvent: number;
  readonly endEvent: number;
  readonly assignments: Int32Array;
}

const MOST_PERIODS = 48;

/** Periods of a round length, and no shorter than the clock's tick, which would leave gaps. */
function cutEvenly({ times }: Events, assignments: Int32Array, dates: boolean) {
  const [first, last] = [times[0], times[times.length - 1]];
  let tick = last - first || 1;
  for (let event = 1; event < times.length; event++) {
    tick = Math.min(tick, times[event] - times[event - 1] || tick);
  }
  const round = roundStep((last - first || 1) / MOST_PERIODS, dates);
  const step = Math.max(tick, round);
  const origin = tick > round ? first : Math.floor(first / step) * step;
  return Array.from({ length: Math.floor((last - origin) / step) + 1 }, (_, index) => ({
    start: origin + index * step,
    end: origin + (index + 1) * step,
    assignments,
  }));
}

/** A timeline's windows, or even periods that share the one fixed partition. */
export function periodsOf(graph: Events, result: Communities | Timeline, dates: boolean): Period[] {
  const { times } = graph;
  const windows =
    'windows' in result ? result.windows : cutEvenly(graph, result.assignments, dates);
  let event = 0;
  return windows.map(({ start, end, assignments }, index) => {
    const firstEvent = event;
    while (event < times.length && (times[event] < end || index === windows.length - 1)) event++;
    const name = formatTime(start, dates, end - start);
    return { start, name, firstEvent, endEvent: event, assignments };
  });
}
