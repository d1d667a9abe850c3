export { type KmeansOptions, kmeans } from './kmeans.ts';
export type { KmeansResult } from './lloyd.ts';
