import { type Grouping, leakOf, measureCut } from '@driftgraph/clustering';
import { staticGraph, type TemporalGraph } from '@driftgraph/temporal-graph';

/** Clusters that leak this much call for all of the epochs. */
const FULL_LEAK = 0.5;

/**
 * How many of `epochs` are worth their time. Training improves on the start where its clusters are
 * faint. Where they are clear, it only shifts borders that were right.
 */
export function epochsWorthTraining(
  graph: TemporalGraph,
  { assignments, centres }: Pick<Grouping, 'assignments' | 'centres'>,
  epochs: number,
): number {
  const leak = leakOf(measureCut(staticGraph(graph), assignments, centres.rows));
  return Math.min(Math.max(Math.round(epochs * (leak / FULL_LEAK) ** 2), 1), epochs);
}
