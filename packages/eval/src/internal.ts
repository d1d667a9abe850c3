export { contingencyOf } from './contingency.ts';
export { measureModularity } from './modularity.ts';
export { adjustedRandIndex } from './score-clustering.ts';
