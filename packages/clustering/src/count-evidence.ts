import type { StaticGraph } from '@driftgraph/temporal-graph';
import type { Cut } from './cuts.ts';

/** What a grouping says about a graph, in nats for each tie. */
export interface Evidence {
  /** The log-likelihood ratio of a degree-corrected planted partition to chance. */
  readonly information: number;
  /** That, less the cost of writing down each node's cluster. */
  readonly saving: number;
  /** Whether it still saves anything once uneven ties are counted as fewer. */
  readonly beatsChance: boolean;
}

export function informationOf({ inside, volumes, total, modularity }: Cut): number {
  if (modularity <= 0) return 0;
  const term = (seen: number, chance: number) => (seen > 1e-9 ? seen * Math.log(seen / chance) : 0);
  let [information, between, betweenByChance] = [0, 1, 1];
  for (const [cluster, volume] of volumes.entries()) {
    information += term(inside[cluster] / total, (volume / total) ** 2);
    between -= inside[cluster] / total;
    betweenByChance -= (volume / total) ** 2;
  }
  return information + term(between, betweenByChance);
}

/** Kish's effective number. Where a few ties hold most of the weight, chance can do more. */
function effectiveTies({ weights, degrees }: StaticGraph): number {
  const squares = weights.reduce((sum, weight) => sum + weight * weight, 0);
  return degrees.reduce((sum, degree) => sum + degree) ** 2 / squares / 2;
}

/** Returns a function that weighs groupings of this graph, given their cuts and their clusters' sizes. */
export function evidenceFor(pairs: StaticGraph): (cut: Cut, sizes: Int32Array) => Evidence {
  const ties = Math.max(pairs.neighbours.length / 2, 1);
  const effective = effectiveTies(pairs);
  const logFactorials = new Float64Array(pairs.nodeCount + 1);
  for (let n = 2; n <= pairs.nodeCount; n++) logFactorials[n] = logFactorials[n - 1] + Math.log(n);
  return (cut, sizes) => {
    const information = informationOf(cut);
    // The nats that single out one grouping among those of its sizes.
    const all = logFactorials[sizes.reduce((sum, size) => sum + size)];
    const cost = sizes.reduce((rest, size) => rest - logFactorials[size], all);
    const saving = information - cost / ties;
    return { information, saving, beatsChance: information * effective > cost };
  };
}
