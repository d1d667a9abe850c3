import type { TemporalGraph } from '@driftgraph/temporal-graph';
import type { WeighedChange } from './change-confidence.ts';

/** It holds the events from `firstEvent` to `endEvent` − 1. */
export interface Window {
  readonly start: number;
  readonly end: number;
  readonly firstEvent: number;
  readonly endEvent: number;
}

/** The communities of one window, and how they came from those of the window before. */
export interface WindowResult {
  /** Each node's community, or −1 where it is not listed. */
  readonly assignments: Int32Array;
  readonly confidence: Float32Array;
  readonly changes: readonly WeighedChange[];
}

export type Events = Pick<TemporalGraph, 'sources' | 'targets' | 'times' | 'weights' | 'nodeCount'>;

/** For each node, the first and the last of these windows in which it has an event. */
export function presenceOf(
  { sources, targets, nodeCount }: Events,
  windows: readonly Window[],
): { first: Int32Array; last: Int32Array } {
  const first = new Int32Array(nodeCount).fill(windows.length);
  const last = new Int32Array(nodeCount).fill(-1);
  for (const [window, { firstEvent, endEvent }] of windows.entries()) {
    for (const ends of [sources, targets]) {
      for (let event = firstEvent; event < endEvent; event++) {
        first[ends[event]] = Math.min(first[ends[event]], window);
        last[ends[event]] = window;
      }
    }
  }
  return { first, last };
}
