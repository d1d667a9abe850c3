import { buildHistoryIndex, historyEnd, TemporalGraph } from '@driftgraph/temporal-graph';
import type { Timeline } from '../timeline.ts';

/** Every count is kept under this many ways of forgetting. */
export const SCALES = 4;
/** Only a group's latest events are read, so that a query's cost does not grow with the history. */
const MOST_READ = 16_384;

/** The weight of an event of some age, in snapshots. */
export type Decay = (age: number) => number;

export const halfLife =
  (snapshots: number): Decay =>
  (age) =>
    0.5 ** (age / snapshots);

/** Events in groups, oldest first, with the columns that a tally reads in order. */
export interface EventGroups {
  readonly subjects: Int32Array;
  readonly objects: Int32Array;
  readonly relations: Int32Array;
  readonly snapshots: Int32Array;
  /** The positions of a group's latest events before `snapshot`, the second one exclusive. */
  before(group: number, snapshot: number): [number, number];
}

export function groupEvents(timeline: Timeline, by: 'subject' | 'relation'): EventGroups {
  const { graph, relations, relationCount } = timeline;
  const ids = Array.from({ length: 2 * relationCount }, () => '');
  const index = buildHistoryIndex(
    by === 'subject' ? graph : new TemporalGraph({ ...graph, ids, sources: relations }),
  );
  return {
    subjects: index.events.map((event) => graph.sources[event]),
    objects: index.neighbours,
    relations: index.events.map((event) => relations[event]),
    snapshots: index.events.map((event) => graph.times[event]),
    before(group, snapshot) {
      const end = historyEnd(index, graph.times, group, snapshot);
      return [Math.max(index.offsets[group], end - MOST_READ), end];
    },
  };
}

/** `SCALES` weights for each age that the timeline can hold. None is 0, so shares always exist. */
export function decayTable({ times }: Timeline, decays: readonly Decay[]): Float64Array {
  return new Float64Array(SCALES * (times.length + 1)).map((_, at) =>
    Math.max(decays[at % SCALES](Math.max(Math.floor(at / SCALES), 1)), 1e-100),
  );
}

/** Decayed counts of a few items among many. Clearing costs only as much as was counted. */
export class Tally {
  /** `SCALES` for each item. */
  readonly counts: Float64Array;
  readonly totals: Float64Array = new Float64Array(SCALES);
  /** The items that have a count. */
  readonly items: number[] = [];
  readonly #weights: Float64Array;

  constructor(size: number, weights: Float64Array) {
    this.counts = new Float64Array(SCALES * size);
    this.#weights = weights;
  }

  /** An empty tally of the same kind. */
  blank(): Tally {
    return new Tally(this.counts.length / SCALES, this.#weights);
  }

  clear(): this {
    const { counts, items } = this;
    for (const item of items) {
      for (let scale = 0; scale < SCALES; scale++) counts[SCALES * item + scale] = 0;
    }
    items.length = 0;
    this.totals.fill(0);
    return this;
  }

  add(item: number, age: number): void {
    const { counts, totals } = this;
    const weights = this.#weights;
    const at = SCALES * item;
    const from = SCALES * age;
    if (counts[at] === 0) this.items.push(item);
    // The hottest loop of the default preset, written out for each of the four scales.
    counts[at] += weights[from];
    counts[at + 1] += weights[from + 1];
    counts[at + 2] += weights[from + 2];
    counts[at + 3] += weights[from + 3];
    totals[0] += weights[from];
    totals[1] += weights[from + 1];
    totals[2] += weights[from + 2];
    totals[3] += weights[from + 3];
  }

  /** Starts again with one column of a group's events before `snapshot`. */
  read(
    groups: EventGroups,
    column: 'objects' | 'relations',
    group: number,
    snapshot: number,
  ): this {
    const [from, to] = groups.before(group, snapshot);
    const { [column]: items, snapshots } = groups;
    this.clear();
    for (let at = from; at < to; at++) this.add(items[at], snapshot - snapshots[at]);
    return this;
  }

  /** Starts again with a column of the timeline's latest events before `snapshot`. */
  readAll({ graph, offsets }: Timeline, items: Int32Array, snapshot: number): this {
    const end = offsets[snapshot];
    this.clear();
    for (let event = Math.max(end - 8 * MOST_READ, 0); event < end; event++) {
      this.add(items[event], snapshot - graph.times[event]);
    }
    return this;
  }

  count(item: number, scale: number): number {
    return this.counts[SCALES * item + scale];
  }

  share(item: number, scale: number): number {
    return this.counts[SCALES * item + scale] / (this.totals[scale] || 1);
  }
}
