import type { TemporalGraph } from '@driftgraph/temporal-graph';
import type { Pairs } from '../backbone.ts';

/** The baseline that only memorises: EdgeBank (Poursafaei et al., NeurIPS 2022). */
export class SeenPairs {
  readonly #partners = new Map<number, { set: Set<number>; list: number[] }>();
  /** The different pairs, each as it first came. */
  readonly sources: number[] = [];
  readonly targets: number[] = [];

  constructor(events: TemporalGraph) {
    this.observe(events);
  }

  observe({ sources, targets, eventCount, directed }: TemporalGraph): void {
    for (let event = 0; event < eventCount; event++) {
      if (this.has(sources[event], targets[event])) continue;
      this.sources.push(sources[event]);
      this.targets.push(targets[event]);
      this.#add(sources[event], targets[event]);
      if (!directed) this.#add(targets[event], sources[event]);
    }
  }

  has(source: number, target: number): boolean {
    return this.#partners.get(source)?.set.has(target) ?? false;
  }

  /** 1 for a pair that has met, and 0 for any other. */
  score({ sources, targets }: Pairs): Int32Array {
    const scores = new Int32Array(sources.length);
    let partners: Set<number> | undefined;
    for (let pair = 0; pair < scores.length; pair++) {
      if (sources[pair] !== sources[pair - 1]) partners = this.#partners.get(sources[pair])?.set;
      if (partners?.has(targets[pair])) scores[pair] = 1;
    }
    return scores;
  }

  /** The different nodes that `source` has met. */
  partnersOf(source: number): readonly number[] {
    return this.#partners.get(source)?.list ?? [];
  }

  #add(source: number, target: number): void {
    const known = this.#partners.get(source) ?? { set: new Set(), list: [] };
    if (known.set.size < known.set.add(target).size) known.list.push(target);
    this.#partners.set(source, known);
  }
}
