import { formatTable, type PlantedOptions, plantedGraph } from '@driftgraph/datasets';
import { claimRunFolder, type OutputOptions } from './run-folder.ts';
import { tableInPieces } from './table-pieces.ts';

export interface SampleOptions extends PlantedOptions, OutputOptions {
  out: string;
}

export interface SampleSummary {
  nodes: number;
  events: number;
  communities: number;
}

/** Writes `events.csv` and `labels.csv` for a graph of planted communities. */
export async function writeSample(options: SampleOptions): Promise<SampleSummary> {
  const folder = await claimRunFolder(options, ['events.csv', 'labels.csv']);
  const { graph, labels } = plantedGraph(options);
  const { ids, sources, targets, times } = graph;
  const events = tableInPieces(['source', 'target', 'time'], times.length, (event) => [
    ids[sources[event]],
    ids[targets[event]],
    times[event],
  ]);
  const summary = {
    nodes: graph.nodeCount,
    events: graph.eventCount,
    communities: new Set(labels.values()).size,
  };
  await folder?.write(
    { 'events.csv': events, 'labels.csv': formatTable(['node', 'label'], labels) },
    { command: 'sample', options, ...summary },
  );
  return summary;
}
