import type { Matrix } from '@driftgraph/core';
import { firstAtOrAfter } from './bisect.ts';
import { IdDictionary } from './id-dictionary.ts';

export interface GraphParts {
  /** Node `n` is called `ids[n]`. */
  readonly ids: readonly string[];
  readonly sources: Int32Array;
  readonly targets: Int32Array;
  /** In rising order. */
  readonly times: Float64Array;
  readonly directed: boolean;
  /** One for each event, never negative. Without them every event weighs 1. */
  readonly weights?: Float32Array;
  /** 1 for each event that was given a negative weight, and so weighs 0. Absent if none was. */
  readonly negative?: Uint8Array;
  /** A row for each event. */
  readonly eventFeatures?: Matrix;
  /** A row for each node. */
  readonly nodeFeatures?: Matrix;
}

/** Events in time order, as typed columns that must not be changed. */
export class TemporalGraph implements GraphParts {
  readonly ids: readonly string[];
  readonly sources: Int32Array;
  readonly targets: Int32Array;
  readonly times: Float64Array;
  readonly directed: boolean;
  readonly weights?: Float32Array;
  readonly negative?: Uint8Array;
  readonly eventFeatures?: Matrix;
  readonly nodeFeatures?: Matrix;
  #dictionary?: IdDictionary;

  /** Takes parts that are already sorted and checked. `graphFromEvents` takes any events. */
  constructor(parts: GraphParts) {
    this.ids = parts.ids;
    this.sources = parts.sources;
    this.targets = parts.targets;
    this.times = parts.times;
    this.directed = parts.directed;
    this.weights = parts.weights;
    this.negative = parts.negative;
    this.eventFeatures = parts.eventFeatures;
    this.nodeFeatures = parts.nodeFeatures;
  }

  get nodeCount(): number {
    return this.ids.length;
  }

  get eventCount(): number {
    return this.times.length;
  }

  /** The time of the first event. */
  get start(): number {
    return this.times[0];
  }

  /** The time of the last event. */
  get end(): number {
    return this.times[this.eventCount - 1];
  }

  /** What to divide time gaps by: `end − start`, or 1 where all events share one time. */
  get span(): number {
    return this.end - this.start || 1;
  }

  /** The node with this id, or −1. */
  indexOf(id: string): number {
    this.#dictionary ??= new IdDictionary(this.ids);
    return this.#dictionary.indexOf(id);
  }

  /** The number of different times. */
  countTimestamps(): number {
    let count = 0;
    for (let event = 0; event < this.eventCount; event++) {
      if (event === 0 || this.times[event] !== this.times[event - 1]) count++;
    }
    return count;
  }

  /** The number of events strictly before `time`. */
  countBefore(time: number): number {
    return firstAtOrAfter(this.times, time, 0, this.eventCount);
  }

  /** For each node, the number of event ends at it, whatever their direction. */
  degrees(): Int32Array {
    const degrees = new Int32Array(this.nodeCount);
    for (let event = 0; event < this.eventCount; event++) {
      degrees[this.sources[event]]++;
      degrees[this.targets[event]]++;
    }
    return degrees;
  }

  /** 1 for each node that some event leads to, and otherwise 0. An undirected event leads both ways. */
  destinations(): Uint8Array {
    const reached = new Uint8Array(this.nodeCount);
    for (const target of this.targets) reached[target] = 1;
    if (!this.directed) for (const source of this.sources) reached[source] = 1;
    return reached;
  }

  /** Events `from` to `to` − 1, with all of the nodes. The storage is shared. */
  slice(from: number, to: number = this.eventCount): TemporalGraph {
    const times = this.times.subarray(from, to);
    const features = this.eventFeatures;
    return new TemporalGraph({
      ...this,
      sources: this.sources.subarray(from, to),
      targets: this.targets.subarray(from, to),
      times,
      weights: this.weights?.subarray(from, to),
      negative: this.negative?.subarray(from, to),
      eventFeatures: features && {
        rows: times.length,
        columns: features.columns,
        data: features.data.subarray(from * features.columns, to * features.columns),
      },
    });
  }

  /** The events with `start` ≤ time < `end`, as `slice` gives them. */
  window(start: number, end: number): TemporalGraph {
    return this.slice(this.countBefore(start), this.countBefore(end));
  }
}
