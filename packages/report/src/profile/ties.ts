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
function sortByRow({ directed, weights }: Events, { from, to }: Ends, idCount: number) {
  const offsets = new Int32Array(idCount + 1);
  for (let event = 0; event < from.length; event++) {
    const lower = Math.min(from[event], to[event]);
    if (lower >= 0) offsets[directed ? from[event] : lower]++;
  }
  const others = new Int32Array(accumulate(offsets)[idCount]);
  const amounts = weights && new Float32Array(others.length);
  for (let event = from.length - 1; event >= 0; event--) {
    const lower = Math.min(from[event], to[event]);
    if (lower < 0) continue;
    const row = directed ? from[event] : lower;
    others[--offsets[row]] = from[event] + to[event] - row;
    if (amounts) amounts[offsets[row]] = weights[event];
  }
  return { offsets, others, amounts };
}

export function tiesOf(graph: Events, ends: Ends, idCount: number): Ties {
  const { offsets, others, amounts } = sortByRow(graph, ends, idCount);
  const room = Math.min(others.length, idCount * idCount);
  const [tieFrom, tieTo, tieEvents] = [0, 1, 2].map(() => new Int32Array(room));
  const tieWeights = new Float64Array(room);
  const lastTieWith = new Int32Array(idCount).fill(-1);
  let count = 0;
  for (let row = 0; row < idCount; row++) {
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
  return {
    from: tieFrom.subarray(0, count),
    to: tieTo.subarray(0, count),
    events: tieEvents.subarray(0, count),
    weights: tieWeights.subarray(0, count),
  };
}
