export { type AliasTable, createAliasTable, drawAlias, negativeTable } from './alias-table.ts';
export { asGraph, type GraphInput } from './as-graph.ts';
export { type Batch, createBatch, FIRST_NEGATIVE, SOURCE, TARGET } from './batch.ts';
export { firstAtOrAfter } from './bisect.ts';
export { type EventRecord, graphFromColumns, graphFromEvents } from './build.ts';
export {
  type FactColumns,
  type FactRecord,
  factsFromColumns,
  factsFromRecords,
  joinFacts,
} from './build-facts.ts';
export { connectedComponents } from './components.ts';
export { dampHubs } from './damp-hubs.ts';
export type { EventColumns } from './event-order.ts';
export { type FactParts, type FactSplits, Facts } from './facts.ts';
export { fillBatch } from './fill-batch.ts';
export { type GraphSnapshot, restoreGraph, snapshotGraph } from './graph-state.ts';
export { buildHistoryIndex, type HistoryIndex, historyEnd } from './history-index.ts';
export { compareIds, IdDictionary } from './id-dictionary.ts';
export { type MergedGraph, mergeGraphs } from './merge-graphs.ts';
export { createSampler, type Sampler, type SamplerOptions } from './sampler.ts';
export {
  type StaticGraph,
  staticGraph,
  type Weighting,
} from './static-graph.ts';
export { TemporalGraph } from './temporal-graph.ts';
