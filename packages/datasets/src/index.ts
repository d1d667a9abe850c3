export { DATASETS, type DatasetInfo } from './catalogue/catalogue.ts';
export {
  type Dataset,
  type DatasetLocation,
  type DatasetOptions,
  findDataset,
  getDataset,
  loadDataset,
} from './catalogue/load-dataset.ts';
export {
  type DriftingGraph,
  type DriftingOptions,
  driftingGraph,
  type PlantedChange,
} from './drifting-graph.ts';
export {
  type EventOptions,
  type LoadedEvents,
  loadEvents,
  readEvents,
} from './events/read-events.ts';
export { sidesOverlap } from './events/sides.ts';
export {
  type FactOptions,
  holdsFacts,
  type LoadedFacts,
  loadFacts,
  readFacts,
} from './facts/read-facts.ts';
export { formatTable } from './format-table.ts';
export { hasDecimalIds } from './nodes/numeric-ids.ts';
export {
  type LabelOptions,
  readLabels,
  readLabelsOrTimeline,
  readTimeline,
} from './nodes/read-labels.ts';
export { type NodeFeatureOptions, readNodeFeatures } from './nodes/read-node-features.ts';
export type { ColumnName, KeptRows, Source, TableOptions } from './options.ts';
export { type PlantedFactOptions, plantedFacts } from './planted-facts.ts';
export { type LabelledGraph, type PlantedOptions, plantedGraph } from './planted-graph.ts';
export { readRecords } from './read-records.ts';
export { type GraphSummary, summariseGraph } from './summarise-graph.ts';
export { parseTime } from './values/dates.ts';
