export {
  type DriftingGraph,
  type DriftingOptions,
  driftingGraph,
  type PlantedChange,
} from './drifting-graph.ts';
export { formatTable } from './format-table.ts';
export { type LabelledGraph, type PlantedOptions, plantedGraph } from './planted-graph.ts';
export {
  type EventOptions,
  type LoadedEvents,
  loadEvents,
  readEvents,
  readLabels,
  readTimeline,
} from './read-events.ts';
