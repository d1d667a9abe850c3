export { alignClusters } from './align-clusters.ts';
export { ClusterFollower } from './cluster-follower.ts';
export { clusterSizes, countFlows, type Flow } from './flows.ts';
export { type KmeansOptions, kmeans } from './kmeans.ts';
export { type ClusterChange, findChanges } from './life-cycle.ts';
export type { KmeansResult } from './lloyd.ts';
