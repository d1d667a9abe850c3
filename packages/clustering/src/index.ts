export type { Candidate, ClusterCountChoice } from './blocks/choice.ts';
export type { Communities, Level } from './blocks/communities.ts';
export { leakOf, measureCut } from './blocks/cuts.ts';
export { type CommunityOptions, findCommunities } from './blocks/find-communities.ts';
export {
  chooseClusterCount,
  type Grouping,
  type GroupOptions,
  groupNodes,
  regroupNodes,
  softAssignments,
} from './blocks/group-nodes.ts';
export type { Posteriors } from './blocks/posteriors.ts';
export { alignClusters } from './points/align-clusters.ts';
export { type FuzzyOptions, type FuzzyResult, fuzzyCMeans } from './points/fuzzy-c-means.ts';
export { type KmeansOptions, kmeans } from './points/kmeans.ts';
export type { KmeansResult } from './points/lloyd.ts';
export { ClusterFollower } from './tracking/cluster-follower.ts';
export { clusterSizes, countFlows, type Flow } from './tracking/flows.ts';
export { type ClusterChange, findChanges } from './tracking/life-cycle.ts';
