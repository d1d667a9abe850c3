import { type Pairs, RecentNeighbours } from '@driftgraph/backbone';
import type { Matrix, State } from '@driftgraph/core';
import type { TemporalGraph } from '@driftgraph/temporal-graph';

/** HTNE's intensity for pairs to come. It indexes the events only if it is used. */
export class LinkScorer {
  readonly #graph: TemporalGraph;
  readonly #table: Matrix;
  readonly #decayRates: Float32Array;
  readonly #historyLength: number;
  #index?: RecentNeighbours;

  constructor(graph: TemporalGraph, table: Matrix, decayRates: Float32Array, history: number) {
    this.#graph = graph;
    this.#table = table;
    this.#decayRates = decayRates;
    this.#historyLength = history;
  }

  get #neighbours(): RecentNeighbours {
    this.#index ??= new RecentNeighbours(this.#graph, !this.#graph.directed);
    return this.#index;
  }

  /** (1, 2) λ(x, v) = μ(x, v) + Σ w f μ(i, v) */
  score({ sources, targets, times }: Pairs): Float64Array {
    let history: { node: number; influence: number }[] = [];
    return times.map((time, pair) => {
      const [source, target] = [sources[pair], targets[pair]];
      if (source !== sources[pair - 1] || time !== times[pair - 1]) {
        history = this.#historyOf(source, time);
      }
      return history.reduce(
        (sum, { node, influence }) => sum + influence * this.#closeness(node, target),
        this.#closeness(source, target),
      );
    });
  }

  observe(events: TemporalGraph): void {
    this.#neighbours.observe(events);
  }

  save(): State {
    return this.#index && this.#index.log.count > this.#graph.eventCount ? this.#index.save() : {};
  }

  restore(state: State): void {
    if (Object.keys(state).length > 0) this.#neighbours.restore(state);
    else this.#index = undefined;
  }

  /** (3) The source's latest neighbours, each with its w × f. */
  #historyOf(source: number, time: number) {
    const neighbours = this.#neighbours;
    const earlier = neighbours.countBefore(source, time);
    const entries = Array.from({ length: Math.min(earlier, this.#historyLength) }, (_, i) => {
      const event = neighbours.eventAt(source, earlier - 1 - i);
      const node = neighbours.log.partnerOf(source, event);
      const age = (time - neighbours.log.times[event]) / this.#graph.span;
      return { node, age, closeness: this.#closeness(node, source) };
    });
    const nearest = Math.max(...entries.map((entry) => entry.closeness));
    const total = entries.reduce((sum, entry) => sum + Math.exp(entry.closeness - nearest), 0);
    return entries.map(({ node, age, closeness }) => ({
      node,
      influence: Math.exp(closeness - nearest - this.#decayRates[source] * age) / total,
    }));
  }

  /** μ(a, b) = −‖a − b‖² */
  #closeness(a: number, b: number): number {
    const { columns, data } = this.#table;
    let squares = 0;
    for (let i = 0; i < columns; i++)
      squares += (data[a * columns + i] - data[b * columns + i]) ** 2;
    return -squares;
  }
}
