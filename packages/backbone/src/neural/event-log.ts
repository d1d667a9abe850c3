import { counted, InputError, type State } from '@driftgraph/core';
import type { TemporalGraph } from '@driftgraph/temporal-graph';

/** Events in time order. `features` holds a row for each. */
interface Columns {
  readonly sources: Int32Array;
  readonly targets: Int32Array;
  readonly times: Float64Array;
  readonly features: Float32Array;
}

/** `column` with `values` written at `at`: itself, or a copy with room to spare. */
function extended<T extends Columns[keyof Columns]>(column: T, at: number, values: T): T {
  if (values.length === 0) return column;
  let roomy = column;
  if (at + values.length > column.length) {
    roomy = new (column.constructor as new (length: number) => T)(2 * (at + values.length));
    roomy.set(column.subarray(0, at));
  }
  roomy.set(values, at);
  return roomy;
}

/** A graph's events, followed by those observed since. The columns may be longer than `count`. */
export class EventLog implements Columns {
  sources: Int32Array;
  targets: Int32Array;
  times: Float64Array;
  features: Float32Array;
  count: number;
  readonly featureCount: number;
  readonly #graph: TemporalGraph;

  constructor(graph: TemporalGraph) {
    this.#graph = graph;
    this.sources = graph.sources;
    this.targets = graph.targets;
    this.times = graph.times;
    this.features = graph.eventFeatures?.data ?? new Float32Array();
    this.featureCount = graph.eventFeatures?.columns ?? 0;
    this.count = graph.eventCount;
  }

  /** The node that `node` met in one of its events. */
  partnerOf(node: number, event: number): number {
    // Which end it is cannot be predicted, so a branch would be slow.
    return this.sources[event] ^ this.targets[event] ^ node;
  }

  add({ sources, targets, times, eventFeatures, nodeCount }: TemporalGraph): void {
    const latest = this.times[this.count - 1];
    if (times[0] < latest) {
      throw new InputError(
        `Events must be observed in time order, but time ${times[0]} follows time ${latest}.`,
      );
    }
    if (nodeCount > this.#graph.nodeCount) {
      throw new InputError(
        `The observed events are among ${nodeCount} nodes, but the model has ${this.#graph.nodeCount}. Update the model to add nodes.`,
      );
    }
    if ((eventFeatures?.columns ?? 0) !== this.featureCount) {
      throw new InputError(
        `Observed events must have ${counted(this.featureCount, 'feature')}, as the training events had.`,
      );
    }
    this.#append({ sources, targets, times, features: eventFeatures?.data ?? new Float32Array() });
  }

  /** Only the observed events: the graph's own come with the graph. */
  save(): State {
    const { count, featureCount } = this;
    const first = this.#graph.eventCount;
    return {
      'observed.first': Int32Array.of(first),
      'observed.sources': this.sources.slice(first, count),
      'observed.targets': this.targets.slice(first, count),
      'observed.times': this.times.slice(first, count),
      'observed.features': this.features.slice(first * featureCount, count * featureCount),
    };
  }

  /** Leaves out the saved events that the graph has since grown to hold. */
  restore(state: State): void {
    const times = state['observed.times'] as Float64Array;
    let held = Math.max(0, this.#graph.eventCount - state['observed.first'][0]);
    while (times[held] < this.#graph.end) held++;
    this.count = this.#graph.eventCount;
    this.#append({
      sources: state['observed.sources'].subarray(held) as Int32Array,
      targets: state['observed.targets'].subarray(held) as Int32Array,
      times: times.subarray(held),
      features: state['observed.features'].subarray(held * this.featureCount) as Float32Array,
    });
  }

  #append({ sources, targets, times, features }: Columns): void {
    this.sources = extended(this.sources, this.count, sources);
    this.targets = extended(this.targets, this.count, targets);
    this.times = extended(this.times, this.count, times);
    this.features = extended(this.features, this.count * this.featureCount, features);
    this.count += times.length;
  }
}
