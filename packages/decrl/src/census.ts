import type { Matrix, RunOptions } from '@driftgraph/core';
import { spectral } from '@driftgraph/embed';
import type { Timeline } from '@driftgraph/forecast/internal';
import { TemporalGraph } from '@driftgraph/temporal-graph';
import { startByDegree } from './encoder/base-tables.ts';
import { clusterGlobally } from './encoder/global-graph.ts';
import { placeEntities } from './origins.ts';
import { presetOf } from './presets.ts';
import type { Settings } from './settings.ts';

/** What is counted once, from the training events and their inverses. */
export interface Census {
  readonly degrees: Int32Array;
  /** −1 for an entity with no training event. */
  readonly globalClusters: Int32Array;
  /** For each directed relation. */
  readonly relationCounts: Int32Array;
}

/** The events before snapshot `end`, among only the entities that have one. */
function trainingGraph(timeline: Timeline, end: number) {
  const all = timeline.graph.window(0, end);
  const degrees = all.degrees().map((ends) => ends / 2);
  let count = 0;
  const placeOf = degrees.map((degree) => (degree > 0 ? count++ : -1));
  const graph = new TemporalGraph({
    ...all,
    ids: all.ids.filter((_, entity) => degrees[entity] > 0),
    sources: all.sources.map((entity) => placeOf[entity]),
    targets: all.targets.map((entity) => placeOf[entity]),
  });
  return { graph, degrees, placeOf };
}

/**
 * Counts the snapshots before `end`, and makes the table E0 to start from. Entities that only come
 * later leave no trace, not even on the random draws. There are no more clusters than entities.
 */
export async function takeCensus(
  timeline: Timeline,
  end: number,
  settings: Settings,
  { seed, threads, onProgress, signal }: RunOptions,
): Promise<{ census: Census; clusters: number; start: Matrix }> {
  const { dimensions, without } = settings;
  const run = { seed, threads, onProgress, signal };
  const { graph, degrees, placeOf } = trainingGraph(timeline, end);
  const relationCounts = new Int32Array(2 * timeline.relationCount);
  for (let event = 0; event < graph.eventCount; event++)
    relationCounts[timeline.relations[event]]++;
  const clusters = Math.min(settings.clusters, graph.nodeCount);
  const labels = await clusterGlobally(graph, clusters, run);
  const globalClusters = placeOf.map((place) => labels[place] ?? -1);

  const start = startByDegree(degrees, dimensions, run.seed ?? 0);
  if (presetOf(settings).placesEntities && !without.includes('decrl')) {
    const positions = await spectral(graph, { ...run, dimensions, regularisation: 0.5 });
    placeEntities(start, positions, placeOf);
  }
  return { census: { degrees, relationCounts, globalClusters }, clusters, start };
}
