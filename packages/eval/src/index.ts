export type { Labels } from './contingency.ts';
export { averagePrecision, rocAuc } from './link-metrics.ts';
export { optimalMatching } from './matching.ts';
export { type EdgeList, modularity } from './modularity.ts';
export { type Rank, type RankingScores, rankAnswer, scoreRanks } from './ranking.ts';
export { type ClusteringScores, scoreClustering } from './score-clustering.ts';
export { type SilhouetteOptions, silhouette } from './silhouette.ts';
