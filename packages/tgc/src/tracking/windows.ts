import { checkInteger, InputError } from '@driftgraph/core';
import type { TemporalGraph } from '@driftgraph/temporal-graph';

/** It holds the events from `firstEvent` to `endEvent` − 1. */
export interface Window {
  readonly start: number;
  readonly end: number;
  readonly firstEvent: number;
  readonly endEvent: number;
}

/** Give `windows` or `every`. */
export interface WindowOptions {
  /** The number of equal windows from the first event to the last. */
  windows?: number;
  /** The length of a window, in the unit of the times. */
  every?: number;
  /**
   * With `every`, a time at which a window starts. Default: midnight UTC before the first event
   * if `every` is whole days or whole minutes that divide a day, and otherwise that event.
   */
  origin?: number;
}

const MOST_WINDOWS = 10_000;
/** Nodes × windows. */
const MOST_CELLS = 2 ** 26;

const DAY = 86_400;

function defaultOrigin(start: number, every = 1): number {
  const fitsClock = every % DAY === 0 || (every % 60 === 0 && DAY % every === 0);
  return fitsClock ? Math.floor(start / DAY) * DAY : start;
}

function edgesOf({ start, end }: TemporalGraph, options: WindowOptions) {
  const { windows, every, origin = defaultOrigin(start, every) } = options;
  if (windows !== undefined && every === undefined) {
    checkInteger('windows', windows, 1, MOST_WINDOWS);
    if (options.origin !== undefined)
      throw new InputError('origin goes with every, not with windows.');
    if (start === end && windows > 1) {
      throw new InputError(`Every event has the time ${start}, so there can be only 1 window.`);
    }
    const edge = (index: number) =>
      index === windows ? end : start + ((end - start) * index) / windows;
    return { count: windows, edge };
  }
  if (every === undefined || windows !== undefined) {
    throw new InputError('Give either the number of windows (windows) or their length (every).');
  }
  if (!(every > 0 && Number.isFinite(every + origin))) {
    throw new InputError(`every must be a number above 0, from a finite origin, not ${every}.`);
  }
  // In binary 3 × 0.1 lies above 0.3, which would put an event at 0.3 in the window before.
  const multiple = (index: number) => {
    const time = origin + index * every;
    return Number.isInteger(time) ? time : Number(time.toPrecision(15));
  };
  const indexOf = (time: number) => {
    const nearest = Math.round((time - origin) / every);
    return multiple(nearest) > time ? nearest - 1 : nearest;
  };
  const first = indexOf(start);
  return { count: indexOf(end) - first + 1, edge: (index: number) => multiple(first + index) };
}

/** Each window holds its start and not its end, but the last holds the last event. */
export function cutWindows(graph: TemporalGraph, options: WindowOptions): Window[] {
  const { count, edge } = edgesOf(graph, options);
  const most = Math.min(MOST_WINDOWS, Math.floor(MOST_CELLS / graph.nodeCount));
  if (!(count <= most)) {
    throw new InputError(
      `That makes ${count} windows, and the limit for ${graph.nodeCount} nodes is ${most}. Choose longer windows.`,
    );
  }
  return Array.from({ length: count }, (_, index) => ({
    start: edge(index),
    end: edge(index + 1),
    firstEvent: graph.countBefore(edge(index)),
    endEvent: index === count - 1 ? graph.eventCount : graph.countBefore(edge(index + 1)),
  }));
}

/** For each node, the first and the last window in which it is listed. */
export interface Presence {
  readonly first: Int32Array;
  readonly last: Int32Array;
}

/** Without later events nobody knows which event is a node's last, so a causal run keeps it. */
export function presenceOf(graph: TemporalGraph, windows: Window[], causal: boolean): Presence {
  const first = new Int32Array(graph.nodeCount).fill(windows.length);
  const last = new Int32Array(graph.nodeCount).fill(-1);
  windows.forEach(({ firstEvent, endEvent }, window) => {
    for (const ends of [graph.sources, graph.targets]) {
      for (let event = firstEvent; event < endEvent; event++) {
        first[ends[event]] = Math.min(first[ends[event]], window);
        last[ends[event]] = causal ? windows.length - 1 : window;
      }
    }
  });
  return { first, last };
}
