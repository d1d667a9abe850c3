import { formatTable, type PlantedOptions, plantedGraph } from '@driftgraph/datasets';
import { claimRunFolder, type OutputOptions } from './run-folder.ts';

export interface SampleOptions extends PlantedOptions, OutputOptions {
  out: string;
}

export interface SampleSummary {
  nodes: number;
  events: number;
  communities: number;
}

const ROWS_PER_PIECE = 2 ** 16;

/** Writes `events.csv` and `labels.csv` for a graph of planted communities. */
export async function writeSample(options: SampleOptions): Promise<SampleSummary> {
  const folder = await claimRunFolder(options, ['events.csv', 'labels.csv']);
  const { graph, labels } = plantedGraph(options);
  const { ids, sources, targets, times } = graph;
  // In pieces, as a large graph's text would pass the limit on a string's length.
  function* eventLines() {
    let piece = 'source,target,time\n';
    for (let event = 0; event < times.length; event++) {
      piece += `${ids[sources[event]]},${ids[targets[event]]},${times[event]}\n`;
      if (event % ROWS_PER_PIECE === 0 || event === times.length - 1) {
        yield piece;
        piece = '';
      }
    }
  }
  const summary = {
    nodes: graph.nodeCount,
    events: graph.eventCount,
    communities: new Set(labels.values()).size,
  };
  await folder?.write(
    { 'events.csv': eventLines(), 'labels.csv': formatTable(['node', 'label'], labels) },
    { command: 'sample', options, ...summary },
  );
  return summary;
}
