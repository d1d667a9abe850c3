export { contingencyOf } from './contingency.ts';
export { adjustedRandIndex } from './score-clustering.ts';
