import { inSpans, type Work } from '@driftgraph/core/internal';
import { bisectLeft } from 'd3-array';
import type { Clustering } from '../report.ts';

/** The events from `firstEvent` to `endEvent` − 1, and the partition that holds for them. */
export interface Span {
  readonly firstEvent: number;
  readonly endEvent: number;
  readonly assignments: Int32Array;
}

/** A span for each window of a timeline, or a single one for a fixed partition. */
export function spansOf({ graph: { times }, result }: Clustering): Span[] {
  if (!('windows' in result)) {
    return [{ firstEvent: 0, endEvent: times.length, assignments: result.assignments }];
  }
  const starts = result.windows.map(({ start }) => bisectLeft(times, start));
  return result.windows.map(({ assignments }, window) => ({
    firstEvent: starts[window],
    endEvent: starts[window + 1] ?? times.length,
    assignments,
  }));
}

/** The community at each end of each event, or −1. */
export interface Ends {
  readonly from: Int16Array | Int32Array;
  readonly to: Int16Array | Int32Array;
}

/** Visits a span's events, with pauses. */
export const inEventsOf = (
  { firstEvent, endEvent }: Omit<Span, 'assignments'>,
  visit: (first: number, end: number) => void,
): Work =>
  inSpans(endEvent - firstEvent, (first, end) => visit(firstEvent + first, firstEvent + end));

export function* endsOf(
  { graph: { sources, targets } }: Clustering,
  spans: readonly Span[],
): Work<Ends> {
  // These are the largest arrays of a report, which comes at the peak of a run's memory.
  const isNarrow = spans.every(({ assignments }) => assignments.every((id) => id < 2 ** 15));
  const [from, to] = [0, 1].map(() => new (isNarrow ? Int16Array : Int32Array)(sources.length));
  const unassigned = spans[0]?.firstEvent;
  from.fill(-1, 0, unassigned);
  to.fill(-1, 0, unassigned);
  for (const span of spans) {
    const { assignments } = span;
    yield* inEventsOf(span, (first, end) => {
      for (let event = first; event < end; event++) {
        from[event] = assignments[sources[event]];
        to[event] = assignments[targets[event]];
      }
    });
  }
  return { from, to };
}
