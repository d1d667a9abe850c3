import { sharedArray } from '@driftgraph/core';
import { firstAtOrAfter } from './bisect.ts';
import type { TemporalGraph } from './temporal-graph.ts';

/** Each node's events, oldest first: those of node `n` are entries `offsets[n]` to `offsets[n + 1]` − 1. */
export interface HistoryIndex {
  readonly offsets: Int32Array;
  /** The node at the other end. */
  readonly neighbours: Int32Array;
  /** The event's position in the graph. */
  readonly events: Int32Array;
}

/** Lists each event under its source and, with `bothEnds`, under its target too. */
export function buildHistoryIndex(
  graph: TemporalGraph,
  bothEnds: boolean = !graph.directed,
): HistoryIndex {
  const { sources, targets, nodeCount, eventCount } = graph;
  const offsets = sharedArray(Int32Array, nodeCount + 1);
  for (let event = 0; event < eventCount; event++) {
    offsets[sources[event] + 1]++;
    if (bothEnds) offsets[targets[event] + 1]++;
  }
  for (let node = 0; node < nodeCount; node++) offsets[node + 1] += offsets[node];

  const neighbours = sharedArray(Int32Array, offsets[nodeCount]);
  const events = sharedArray(Int32Array, offsets[nodeCount]);
  const next = offsets.slice();
  const add = (node: number, neighbour: number, event: number) => {
    neighbours[next[node]] = neighbour;
    events[next[node]++] = event;
  };
  for (let event = 0; event < eventCount; event++) {
    add(sources[event], targets[event], event);
    if (bothEnds) add(targets[event], sources[event], event);
  }
  return { offsets, neighbours, events };
}

/** The entry just past the node's last event strictly before `time`. `times` are the graph's. */
export function historyEnd(
  { offsets, events }: HistoryIndex,
  times: Float64Array,
  node: number,
  time: number,
): number {
  return firstAtOrAfter(times, time, offsets[node], offsets[node + 1], events);
}
