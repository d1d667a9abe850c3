import { sharedArray } from '@driftgraph/core';
import { inSpans, type Work } from '@driftgraph/core/internal';
import { firstAtOrAfter } from './bisect.ts';
import { type HistoryIndex, indexHistory } from './history-index.ts';
import type { TemporalGraph } from './temporal-graph.ts';

/** A history index that, for about a byte more an entry, also tells an entry's node and its ties. */
export interface HistoryLookup extends HistoryIndex {
  /** The graph's, by event. */
  readonly times: Float64Array;
  /** The node of every `LANDMARK_GAP`th entry. */
  readonly landmarks: Int32Array;
  /** How many of the node's entries before this one have the same time, up to `MANY_TIES`. */
  readonly ties: Uint8Array;
}

const LANDMARK_GAP = 16;
const MANY_TIES = 255;

export function* buildLookup(graph: TemporalGraph): Work<HistoryLookup> {
  const index = yield* indexHistory(graph);
  const { offsets, events } = index;
  const { times } = graph;
  const landmarks = sharedArray(Int32Array, Math.ceil(events.length / LANDMARK_GAP));
  const ties = sharedArray(Uint8Array, events.length);
  // Without branches on the times, their cache misses overlap.
  yield* inSpans(events.length, (from, to) => {
    for (let entry = Math.max(from, 1); entry < to; entry++) {
      ties[entry] = Number(times[events[entry]] === times[events[entry - 1]]);
    }
  });
  let node = 0;
  yield* inSpans(events.length, (from, to) => {
    for (let entry = from; entry < to; entry++) {
      while (offsets[node + 1] <= entry) node++;
      if (entry % LANDMARK_GAP === 0) landmarks[entry / LANDMARK_GAP] = node;
      if (entry === offsets[node]) ties[entry] = 0;
      else ties[entry] *= Math.min(ties[entry - 1] + 1, MANY_TIES);
    }
  });
  return { ...index, times, landmarks, ties };
}

/** The node that lists `entry`, or one a little before it. */
export function nodeNear({ landmarks }: HistoryLookup, entry: number): number {
  return landmarks[(entry / LANDMARK_GAP) | 0];
}

/** The node that lists `entry`, given `nodeNear` it. */
export function nodeOf({ offsets }: HistoryLookup, entry: number, near: number): number {
  let node = near;
  while (offsets[node + 1] <= entry) node++;
  return node;
}

/** The first of `node`'s entries that has the time of `entry`. */
export function firstTied(history: HistoryLookup, node: number, entry: number): number {
  const { ties, times, events, offsets } = history;
  if (ties[entry] < MANY_TIES) return entry - ties[entry];
  return firstAtOrAfter(times, times[events[entry]], offsets[node], entry, events);
}

/** Tied entries read one event's time, so they miss the cache once. */
export function timeOf({ times, events, ties }: HistoryLookup, entry: number): number {
  return times[events[entry - ties[entry]]];
}
