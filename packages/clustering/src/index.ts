export { alignClusters } from './align-clusters.ts';
export { chooseClusterCount } from './cluster-count.ts';
export { ClusterFollower } from './cluster-follower.ts';
export {
  type Candidate,
  type ClusterCountChoice,
  MOST_AUTOMATIC_CLUSTERS,
} from './count-decision.ts';
export { leakOf, measureCut } from './cuts.ts';
export { clusterSizes, countFlows, type Flow } from './flows.ts';
export { type FuzzyOptions, type FuzzyResult, fuzzyCMeans } from './fuzzy-c-means.ts';
export { type GroupOptions, groupNodes, numberBySize } from './group-nodes.ts';
export { type KmeansOptions, kmeans } from './kmeans.ts';
export { type ClusterChange, findChanges } from './life-cycle.ts';
export type { KmeansResult } from './lloyd.ts';
export type { Grouping } from './polish.ts';
export { regroupNodes } from './regroup-nodes.ts';
export { softAssignments } from './soft-assignments.ts';
