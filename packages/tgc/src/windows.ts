import type { Window } from '@driftgraph/clustering/internal';
import { checkInteger, InputError, show } from '@driftgraph/core';
import type { TemporalGraph } from '@driftgraph/temporal-graph';

/** Give `windows` or `every`. */
export interface WindowOptions {
  /** The number of equal windows from the first event to the last. */
  windows?: number;
  /** The length of a window: a number in the unit of the times, or months or years such as `'3mo'` and `'1y'`. */
  every?: number | string;
  /**
   * With `every`, a time at which a window starts. Default: New Year for months and years; midnight
   * before the first event for whole days, or whole minutes that divide a day; otherwise that event.
   */
  origin?: number;
  /** Where days begin, such as `'Europe/Berlin'` or `'+01:00'`. Default UTC. */
  timeZone?: string;
}

const MOST_WINDOWS = 10_000;
/** Nodes × windows. */
const MOST_CELLS = 2 ** 26;
const DAY = 86_400;
const MEAN_MONTH = (365.2425 * DAY) / 12;

/** The months in a length such as `3mo` or `1y`. */
export function monthsOf(every: unknown): number | undefined {
  const [, count, unit] = /^([1-9]\d*) ?(mo|y)$/i.exec(String(every).trim()) ?? [];
  return count ? Number(count) * (unit.toLowerCase() === 'y' ? 12 : 1) : undefined;
}

function equalEdges({ start, end }: TemporalGraph, count: number) {
  checkInteger('windows', count, 1, MOST_WINDOWS);
  if (start === end && count > 1) {
    throw new InputError(`Every event has the time ${start}, so there can be only 1 window.`);
  }
  return {
    count,
    edge: (index: number) => (index === count ? end : start + ((end - start) * index) / count),
  };
}

/** The edges, numbered from the origin, and their mean distance. */
async function regularEdges(start: number, { every, origin, timeZone }: WindowOptions) {
  const months = monthsOf(every);
  const length = months ? months * MEAN_MONTH : (every as number);
  if (!(typeof length === 'number' && length > 0 && Number.isFinite(length + (origin ?? 0)))) {
    throw new InputError(
      `every must be a number above 0 or a length such as '3mo', from a finite origin, not ${show(every)}.`,
    );
  }
  // Only a run that needs the calendar loads it.
  const calendar = months || timeZone ? await import('./calendar.ts') : undefined;
  if (calendar && (months || length % DAY === 0)) {
    const step = months
      ? ({ unit: 'months', count: months } as const)
      : ({ unit: 'days', count: length / DAY } as const);
    return { length, edge: calendar.calendarEdges(step, start, origin, timeZone) };
  }
  const midnight =
    calendar?.inZone(start, timeZone).startOf('day').toSeconds() ?? Math.floor(start / DAY) * DAY;
  const fitsClock = length % DAY === 0 || (length % 60 === 0 && DAY % length === 0);
  const first = origin ?? (fitsClock ? midnight : start);
  // In binary 3 × 0.1 lies above 0.3, which would put an event at 0.3 in the window before.
  const edge = (index: number) => {
    const time = first + index * length;
    return Number.isInteger(time) ? time : Number(time.toPrecision(15));
  };
  return { length, edge };
}

async function edgesOf(graph: TemporalGraph, options: WindowOptions) {
  const { windows, every, origin } = options;
  if ((windows === undefined) === (every === undefined)) {
    throw new InputError('Give either the number of windows (windows) or their length (every).');
  }
  if (windows !== undefined) {
    if (origin !== undefined) throw new InputError('origin goes with every, not with windows.');
    const equal = equalEdges(graph, windows);
    return { ...equal, grid: { every: (graph.end - graph.start) / windows, origin: graph.start } };
  }
  const { length, edge } = await regularEdges(graph.start, options);
  const indexOf = (time: number) => {
    const nearest = Math.round((time - edge(0)) / length);
    return edge(nearest) > time ? nearest - 1 : nearest;
  };
  const first = indexOf(graph.start);
  return {
    count: indexOf(graph.end) - first + 1,
    edge: (index: number) => edge(first + index),
    grid: { every, origin: edge(0) },
  };
}

/**
 * Each window holds its start and not its end, but the last holds the last event. `grid` gives the
 * same windows, and later ones, for a longer log.
 */
export async function cutWindows(
  graph: TemporalGraph,
  options: WindowOptions,
): Promise<{ windows: Window[]; grid: WindowOptions }> {
  const { timeZone } = options;
  if (timeZone !== undefined) (await import('./calendar.ts')).inZone(0, timeZone);
  const { count, edge, grid } = await edgesOf(graph, options);
  const most = Math.min(MOST_WINDOWS, Math.floor(MOST_CELLS / graph.nodeCount));
  if (!(count <= most)) {
    throw new InputError(
      `That makes ${count} windows, and the limit for ${graph.nodeCount} nodes is ${most}. Choose longer windows.`,
    );
  }
  const edges = Array.from({ length: count + 1 }, (_, index) => edge(index));
  return { windows: windowsBetween(graph, edges), grid: { ...grid, timeZone } };
}

export function windowsBetween(graph: TemporalGraph, edges: number[]): Window[] {
  return edges.slice(1).map((end, index) => ({
    start: edges[index],
    end,
    firstEvent: graph.countBefore(edges[index]),
    endEvent: index === edges.length - 2 ? graph.eventCount : graph.countBefore(end),
  }));
}
