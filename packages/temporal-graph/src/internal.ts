export { hubScales } from './damp-hubs.ts';
export { indexHistory } from './history-index.ts';
export { prepareSampler } from './sampler.ts';
