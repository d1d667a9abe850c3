import { sharedArray } from '@driftgraph/core';
import { atOnce, inSpans, mapped, type Work } from '@driftgraph/core/internal';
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

function* listEvents(graph: TemporalGraph, bothEnds: boolean): Work<HistoryIndex> {
  const { sources, targets, nodeCount, eventCount } = graph;
  const offsets = sharedArray(Int32Array, nodeCount + 1);
  yield* inSpans(eventCount, (from, to) => {
    for (let event = from; event < to; event++) {
      offsets[sources[event] + 1]++;
      if (bothEnds) offsets[targets[event] + 1]++;
    }
  });
  for (let node = 0; node < nodeCount; node++) offsets[node + 1] += offsets[node];

  const neighbours = yield* mapped(sharedArray(Int32Array, offsets[nodeCount]));
  const events = yield* mapped(sharedArray(Int32Array, offsets[nodeCount]));
  const next = offsets.slice();
  const add = (node: number, neighbour: number, event: number) => {
    const entry = next[node]++;
    neighbours[entry] = neighbour;
    events[entry] = event;
  };
  yield* inSpans(eventCount, (from, to) => {
    for (let event = from; event < to; event++) {
      add(sources[event], targets[event], event);
      if (bothEnds) add(targets[event], sources[event], event);
    }
  });
  return { offsets, neighbours, events };
}

/** Every stage of a run asks for the same index. */
const bySource = new WeakMap<TemporalGraph, HistoryIndex>();
const byBothEnds = new WeakMap<TemporalGraph, HistoryIndex>();

/** `buildHistoryIndex`, with pauses. */
export function* indexHistory(
  graph: TemporalGraph,
  bothEnds: boolean = !graph.directed,
): Work<HistoryIndex> {
  const built = bothEnds ? byBothEnds : bySource;
  const index = built.get(graph) ?? (yield* listEvents(graph, bothEnds));
  built.set(graph, index);
  return index;
}

/**
 * Lists each event under its source and, with `bothEnds`, under its target too, as is the default
 * for an undirected graph. The result is shared, and must not be changed.
 */
export function buildHistoryIndex(graph: TemporalGraph, bothEnds?: boolean): HistoryIndex {
  return atOnce(indexHistory(graph, bothEnds));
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
