import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { formatTable, type LabelledGraph, plantedFacts, plantedGraph } from '@driftgraph/datasets';
import type { Facts, TemporalGraph } from '@driftgraph/temporal-graph';

const SEED = 2718;
const SNAPSHOTS = 20;

/** Returns the path of the file. */
export function writeTable(
  folder: string,
  name: string,
  ...table: Parameters<typeof formatTable>
): string {
  const path = join(folder, name);
  writeFileSync(path, formatTable(...table));
  return path;
}

export function writeEvents(folder: string, name: string, graph: TemporalGraph): string {
  const { ids, sources, targets, times } = graph;
  const rows = Array.from(times, (time, event) => [ids[sources[event]], ids[targets[event]], time]);
  return writeTable(folder, name, ['source', 'target', 'time'], rows);
}

/** Unequal communities of unequally active nodes, with ten events for each node. */
export function graphOf(events: number): LabelledGraph {
  const nodes = Math.max(20, events / 10);
  const communities = events > 100 ? [5, 4, 3, 2, 2, 1] : [3, 2];
  return plantedGraph({ nodes, events, communities, mixing: 0.2, skew: 0.4, seed: SEED });
}

export function eventsIn(folder: string, events: number): { graph: TemporalGraph; path: string } {
  const { graph } = graphOf(events);
  return { graph, path: writeEvents(folder, 'events.csv', graph) };
}

/** Twenty facts for each entity, in the same number of snapshots at any size. */
export function factsIn(folder: string, count: number): { facts: Facts; path: string } {
  const facts = plantedFacts({
    entities: Math.max(10, count / 20),
    snapshots: SNAPSHOTS,
    factsPerSnapshot: count / SNAPSHOTS,
    seed: SEED,
  });
  const { entityNames, relationNames, subjects, relations, objects, times } = facts;
  const rows = Array.from(times, (time, fact) => [
    entityNames[subjects[fact]],
    relationNames[relations[fact]],
    entityNames[objects[fact]],
    time,
  ]);
  const path = writeTable(folder, 'facts.csv', ['subject', 'relation', 'object', 'time'], rows);
  return { facts, path };
}
