import { roundStep } from '../charts/scale.ts';
import { DAY, formatTime } from '../format.ts';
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

/** A period for each timestamp where they are few, and otherwise periods of a round length. */
function cutTime({ times }: Events, dates: boolean): { start: number; end: number }[] {
  const stamps = [times[0]];
  for (let event = 1; event < times.length && stamps.length <= MOST_PERIODS; event++) {
    if (times[event] !== times[event - 1]) stamps.push(times[event]);
  }
  if (stamps.length <= MOST_PERIODS) {
    const lastGap = stamps[stamps.length - 1] - stamps[stamps.length - 2] || 1;
    return stamps.map((start, index) => ({ start, end: stamps[index + 1] ?? start + lastGap }));
  }
  const [first, last] = [times[0], times[times.length - 1]];
  const step = roundStep((last - first) / MOST_PERIODS, dates);
  const unit = dates ? Math.min(step, DAY) : step;
  const origin = Math.floor(first / unit) * unit;
  return Array.from({ length: Math.ceil((last - origin) / step) }, (_, index) => ({
    start: origin + index * step,
    end: origin + (index + 1) * step,
  }));
}

/** A timeline's windows, or even periods that share the one fixed partition. */
export function periodsOf(graph: Events, result: Communities | Timeline, dates: boolean): Period[] {
  const { times } = graph;
  const windows =
    'windows' in result
      ? result.windows
      : cutTime(graph, dates).map((span) => ({ ...span, assignments: result.assignments }));
  const shortest = windows.reduce(
    (least, { start, end }) => Math.min(least, end - start),
    Infinity,
  );
  let event = 0;
  return windows.map(({ start, end, assignments }, index) => {
    const firstEvent = event;
    while (event < times.length && (times[event] < end || index === windows.length - 1)) event++;
    const name = formatTime(start, dates, shortest);
    return { start, name, firstEvent, endEvent: event, assignments };
  });
}
