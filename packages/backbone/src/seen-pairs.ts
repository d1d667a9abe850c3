import type { TemporalGraph } from '@driftgraph/temporal-graph';
import type { Pairs } from './backbone.ts';

/** The baseline that only memorises: EdgeBank (Poursafaei et al., NeurIPS 2022). */
export class SeenPairs {
  readonly #partners: ({ set: Set<number>; list: number[] } | undefined)[] = [];

  constructor(events: TemporalGraph) {
    this.observe(events);
  }

  observe({ sources, targets, eventCount, directed }: TemporalGraph): void {
    for (let event = 0; event < eventCount; event++) {
      this.#add(sources[event], targets[event]);
      if (!directed) this.#add(targets[event], sources[event]);
    }
  }

  has(source: number, target: number): boolean {
    return this.#partners[source]?.set.has(target) ?? false;
  }

  /** 1 for a pair that has met, and 0 for any other. */
  score({ sources, targets }: Pairs): Int32Array {
    return sources.map((source, pair) => Number(this.has(source, targets[pair])));
  }

  /** The different nodes that `source` has met. */
  partnersOf(source: number): readonly number[] {
    return this.#partners[source]?.list ?? [];
  }

  #add(source: number, target: number): void {
    this.#partners[source] ??= { set: new Set(), list: [] };
    const { set, list } = this.#partners[source];
    if (set.size < set.add(target).size) list.push(target);
  }
}
