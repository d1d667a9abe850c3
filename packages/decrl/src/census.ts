import type { RunOptions } from '@driftgraph/core';
import { TemporalGraph } from '@driftgraph/temporal-graph';
import { clusterGlobally } from './encoder/global-graph.ts';
import type { Timeline } from './timeline.ts';

/** What is counted once, from the training events and their inverses. */
export interface Census {
  readonly degrees: Int32Array;
  /** −1 for an entity with no training event. */
  readonly globalClusters: Int32Array;
  /** For each directed relation. */
  readonly relationCounts: Int32Array;
}

/** Counts the snapshots before `end`. There are fewer clusters where there are too few entities. */
export async function takeCensus(
  timeline: Timeline,
  end: number,
  clusters: number,
  run: RunOptions,
): Promise<Census> {
  const graph = timeline.graph.window(0, end);
  const degrees = graph.degrees().map((ends) => ends / 2);
  const relationCounts = new Int32Array(2 * timeline.relationCount);
  for (const relation of timeline.relations.subarray(0, graph.eventCount))
    relationCounts[relation]++;

  // Entities that only come later must leave no trace, not even on the random start.
  const seen = degrees.map((_, entity) => entity).filter((entity) => degrees[entity] > 0);
  const placeOf = new Int32Array(degrees.length).fill(-1);
  seen.forEach((entity, place) => {
    placeOf[entity] = place;
  });
  const compact = new TemporalGraph({
    ...graph,
    ids: Array.from(seen, String),
    sources: graph.sources.map((entity) => placeOf[entity]),
    targets: graph.targets.map((entity) => placeOf[entity]),
  });
  const labels = await clusterGlobally(compact, Math.min(clusters, seen.length), run);
  return { degrees, relationCounts, globalClusters: placeOf.map((place) => labels[place] ?? -1) };
}
