export { buildGraph } from './build.ts';
export { findComponents } from './components.ts';
export { damped, hubScales } from './damp-hubs.ts';
export { indexHistory } from './history-index.ts';
export { prepareSampler } from './sampler.ts';
export { costOfRow, inRows, mostEntries, pairsOf } from './static-graph.ts';
