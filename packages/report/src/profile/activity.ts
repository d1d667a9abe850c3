import type { Work } from '@driftgraph/core/internal';
import { bisectLeft, bisectRight, min, pairs } from 'd3-array';
import { roundTimes } from '../clock.ts';
import type { Clustering } from '../report.ts';
import { type Ends, inEventsOf } from './spans.ts';

/** When things happened, period by period. A period with no events is kept. */
export interface Activity {
  /** Period `p` runs from `edges[p]` to `edges[p + 1]`. */
  readonly edges: readonly number[];
  /** By period: the events within any one community, and all others. */
  readonly inside: Int32Array;
  readonly between: Int32Array;
  /** Four numbers for each community and period with an event: those two, `inside` and `between`. */
  readonly cells: Int32Array;
}

const PERIODS = 90;

/**
 * Many times are put in periods of a round length. A few would alias with those, and look like
 * bursts, so each has a short period of its own, with an empty one up to the next.
 */
function periodEdges(clustering: Clustering): number[] {
  const { times } = clustering.graph;
  const [first = 0, last = 0] = [times[0], times.at(-1)];
  const stamps: number[] = [];
  for (let event = 0; event < times.length && stamps.length <= PERIODS; ) {
    stamps.push(times[event]);
    event = bisectRight(times, times[event], event);
  }
  const closest = min(pairs(stamps, (earlier, later) => later - earlier)) ?? 0;
  const span = last - first;
  if (span === 0 || span >= PERIODS * closest) {
    return roundTimes(first, last, PERIODS, clustering);
  }
  const length = Math.min(0.9 * closest, (3 * span) / PERIODS);
  return stamps.flatMap((time) => [time, time + length]);
}

/** Also gives, by community id, its number of events and the times of the first and the last. */
export function* activityOf(
  clustering: Clustering,
  { from, to }: Ends,
  idCount: number,
): Work<{ activity: Activity; events: Int32Array; first: Float64Array; last: Float64Array }> {
  const { times } = clustering.graph;
  const edges = periodEdges(clustering);
  const periods = edges.length - 1;
  const [inside, between] = [0, 1].map(() => new Int32Array(periods));
  const [events, own, shared] = [0, 1, 2].map(() => new Int32Array(idCount));
  const [first, last] = [0, 1].map(() => new Float64Array(idCount));
  const cells: number[] = [];
  const count = (counts: Int32Array, id: number, time: number) => {
    if (id < 0) return;
    if (events[id]++ === 0) first[id] = time;
    last[id] = time;
    counts[id]++;
  };
  let firstEvent = 0;
  for (let period = 0; period < periods; period++) {
    const endEvent = period === periods - 1 ? times.length : bisectLeft(times, edges[period + 1]);
    yield* inEventsOf({ firstEvent, endEvent }, (start, end) => {
      for (let event = start; event < end; event++) {
        if (from[event] === to[event] && from[event] >= 0) {
          inside[period]++;
          count(own, from[event], times[event]);
        } else {
          between[period]++;
          count(shared, from[event], times[event]);
          count(shared, to[event], times[event]);
        }
      }
    });
    firstEvent = endEvent;
    for (let id = 0; id < idCount; id++) {
      if (own[id] + shared[id] > 0) cells.push(id, period, own[id], shared[id]);
      own[id] = shared[id] = 0;
    }
  }
  return {
    activity: { edges, inside, between, cells: new Int32Array(cells) },
    events,
    first,
    last,
  };
}
