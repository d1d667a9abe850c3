import type { State } from '@driftgraph/core';
import {
  buildHistoryIndex,
  firstAtOrAfter,
  type HistoryIndex,
  type TemporalGraph,
} from '@driftgraph/temporal-graph';
import { EventLog } from './event-log.ts';

/**
 * Whom each node met before a given time, among a graph's events and those observed since.
 *
 * @example
 * const count = neighbours.countBefore(node, time);
 * const latest = neighbours.partnerAt(node, count - 1);
 */
export class RecentNeighbours {
  readonly log: EventLog;
  readonly #index: HistoryIndex;
  /** The time of each entry of the index, as a node's events lie far apart in the log. */
  readonly #times: Float64Array;
  readonly #bothEnds: boolean;
  readonly #graphEvents: number;
  /** For each node that has any, its observed events, oldest first. */
  #observed: (number[] | undefined)[] = [];

  /** An event counts for its source and, with `bothEnds`, for its target too. */
  constructor(graph: TemporalGraph, bothEnds = true) {
    this.log = new EventLog(graph);
    this.#index = buildHistoryIndex(graph, bothEnds);
    const { events } = this.#index;
    this.#times = new Float64Array(events.length);
    for (let entry = 0; entry < events.length; entry++)
      this.#times[entry] = graph.times[events[entry]];
    this.#bothEnds = bothEnds;
    this.#graphEvents = graph.eventCount;
  }

  /** How many events the node has strictly before `time`. */
  countBefore(node: number, time: number): number {
    const { times } = this.log;
    const observed = this.#observed[node];
    const { offsets } = this.#index;
    const inGraph =
      firstAtOrAfter(this.#times, time, offsets[node], offsets[node + 1]) - offsets[node];
    return inGraph + (observed ? firstAtOrAfter(times, time, 0, observed.length, observed) : 0);
  }

  /** How many events the node has at exactly `time`. */
  countAt(node: number, time: number): number {
    // Just over half a unit in the last place rounds up to the next float64.
    const next = time + Math.max(Math.abs(time) * Number.EPSILON * 0.51, Number.MIN_VALUE);
    return this.countBefore(node, next) - this.countBefore(node, time);
  }

  /** The place in `log` of one of the node's events. Position 0 is its oldest. */
  eventAt(node: number, position: number): number {
    const { offsets, events } = this.#index;
    const entry = offsets[node] + position;
    if (entry < offsets[node + 1]) return events[entry];
    return (this.#observed[node] as number[])[entry - offsets[node + 1]];
  }

  timeAt(node: number, position: number): number {
    const { offsets } = this.#index;
    const entry = offsets[node] + position;
    return entry < offsets[node + 1]
      ? this.#times[entry]
      : this.log.times[this.eventAt(node, position)];
  }

  partnerAt(node: number, position: number): number {
    const { offsets, neighbours } = this.#index;
    const entry = offsets[node] + position;
    return entry < offsets[node + 1]
      ? neighbours[entry]
      : this.log.partnerOf(node, this.eventAt(node, position));
  }

  observe(events: TemporalGraph): void {
    const first = this.log.count;
    this.log.add(events);
    this.#listFrom(first);
  }

  save(): State {
    return this.log.save();
  }

  restore(state: State): void {
    this.log.restore(state);
    this.#observed = [];
    this.#listFrom(this.#graphEvents);
  }

  #listFrom(first: number): void {
    const { sources, targets, count } = this.log;
    const list = (node: number, event: number) => {
      this.#observed[node] ??= [];
      this.#observed[node].push(event);
    };
    for (let event = first; event < count; event++) {
      list(sources[event], event);
      if (this.#bothEnds) list(targets[event], event);
    }
  }
}
