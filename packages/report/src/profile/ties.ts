import { inSpans, mapped, type Work } from '@driftgraph/core/internal';
import type { Events } from '../report.ts';
import type { Ends } from './spans.ts';

/**
 * A row for each pair of communities with an event, a community and itself included. Without
 * direction, `from` is the lower id.
 */
export interface Ties {
  readonly from: Int32Array;
  readonly to: Int32Array;
  readonly events: Int32Array;
  readonly weights: Float64Array;
}

/** Turns counts into the end of each one's range, in place. */
export function accumulate(counts: Int32Array): Int32Array {
  for (let at = 1; at < counts.length; at++) counts[at] += counts[at - 1];
  return counts;
}

/** The events in the order of the tie's `from`: each one's `to`, and its weight. */
function* sortByRow({ directed, weights }: Events, { from, to }: Ends, idCount: number) {
  const offsets = new Int32Array(idCount + 1);
  yield* inSpans(from.length, (first, end) => {
    for (let event = first; event < end; event++) {
      const lower = Math.min(from[event], to[event]);
      if (lower >= 0) offsets[directed ? from[event] : lower]++;
    }
  });
  const others = yield* mapped(new Int32Array(accumulate(offsets)[idCount]));
  const amounts = weights && new Float32Array(others.length);
  yield* inSpans(from.length, (first, end) => {
    for (let event = from.length - 1 - first; event >= from.length - end; event--) {
      const lower = Math.min(from[event], to[event]);
      if (lower < 0) continue;
      const row = directed ? from[event] : lower;
      others[--offsets[row]] = from[event] + to[event] - row;
      if (amounts) amounts[offsets[row]] = weights[event];
    }
  });
  return { offsets, others, amounts };
}

export function* tiesOf(graph: Events, ends: Ends, idCount: number): Work<Ties> {
  const { offsets, others, amounts } = yield* sortByRow(graph, ends, idCount);
  const room = Math.min(others.length, idCount * idCount);
  const [tieFrom, tieTo, tieEvents] = [0, 1, 2].map(() => new Int32Array(room));
  const tieWeights = new Float64Array(room);
  const lastTieWith = new Int32Array(idCount).fill(-1);
  let count = 0;
  const sumRows = (first: number, end: number) => {
    for (let row = first; row < end; row++) {
      const firstOfRow = count;
      for (let at = offsets[row]; at < offsets[row + 1]; at++) {
        const other = others[at];
        if (lastTieWith[other] < firstOfRow) {
          tieFrom[count] = row;
          tieTo[count] = other;
          lastTieWith[other] = count++;
        }
        tieEvents[lastTieWith[other]]++;
        tieWeights[lastTieWith[other]] += amounts ? amounts[at] : 1;
      }
    }
  };
  yield* inSpans(idCount, sumRows, 1 + others.length / idCount);
  return {
    from: tieFrom.subarray(0, count),
    to: tieTo.subarray(0, count),
    events: tieEvents.subarray(0, count),
    weights: tieWeights.subarray(0, count),
  };
}
