import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createMatrix, type Matrix, Random } from '@driftgraph/core';
import { formatTable, type LabelledGraph, plantedFacts, plantedGraph } from '@driftgraph/datasets';
import type { Facts, TemporalGraph } from '@driftgraph/temporal-graph';
import { runCli } from '../harness.ts';

const SEED = 2718;
const SNAPSHOTS = 20;
const FEATURE_COLUMNS = 16;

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
function graphOf(events: number): LabelledGraph {
  const nodes = Math.max(20, events / 10);
  const communities = events > 100 ? [5, 4, 3, 2, 2, 1] : [3, 2];
  return plantedGraph({ nodes, events, communities, mixing: 0.2, skew: 0.4, seed: SEED });
}

export function eventsIn(folder: string, events: number): LabelledGraph & { path: string } {
  const planted = graphOf(events);
  return { ...planted, path: writeEvents(folder, 'events.csv', planted.graph) };
}

/** The same events in two files, with the last `share` of them in the later one. */
export function laterEventsIn(
  folder: string,
  events: number,
  share = 0.1,
): Record<'earlier' | 'later', string> {
  const { graph } = graphOf(events);
  const first = events - share * events;
  return {
    earlier: writeEvents(folder, 'earlier.csv', graph.slice(0, first)),
    later: writeEvents(folder, 'later.csv', graph.slice(first)),
  };
}

/** Normal noise, with one column raised for each community. */
export function nodeFeaturesIn(
  folder: string,
  { graph, labels }: LabelledGraph,
): { nodeFeatures: Matrix; path: string } {
  const random = new Random(SEED);
  const columns = Array.from({ length: FEATURE_COLUMNS }, (_, column) => column);
  const rows = graph.ids.map((id) =>
    columns.map((column) => random.normal() + (column === Number(labels.get(id)) ? 2 : 0)),
  );
  const header = ['node', ...columns.map((column) => `feature_${column}`)];
  const lines = rows.map((row, node) => [graph.ids[node], ...row.map((value) => value.toFixed(4))]);
  return {
    nodeFeatures: createMatrix(rows.length, FEATURE_COLUMNS, rows.flat()),
    path: writeTable(folder, 'features.csv', header, lines),
  };
}

/** Runs a command, and returns the folder that it wrote. */
export function savedRun(folder: string, ...command: (string | number)[]): string {
  const saved = join(folder, 'saved');
  runCli(...command, '--out', saved);
  return saved;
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
