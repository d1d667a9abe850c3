export { alignClusters } from './align-clusters.ts';
export {
  type Candidate,
  type ClusterCountChoice,
  chooseClusterCount,
} from './cluster-count.ts';
export { ClusterFollower } from './cluster-follower.ts';
export { clusterSizes, countFlows, type Flow } from './flows.ts';
export { type FuzzyOptions, type FuzzyResult, fuzzyCMeans } from './fuzzy-c-means.ts';
export { type Grouping, type GroupOptions, groupNodes, numberBySize } from './group-nodes.ts';
export { type KmeansOptions, kmeans } from './kmeans.ts';
export { type ClusterChange, findChanges } from './life-cycle.ts';
export type { KmeansResult } from './lloyd.ts';
export { regroupNodes } from './regroup-nodes.ts';
export { softAssignments } from './soft-assignments.ts';
