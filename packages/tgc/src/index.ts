export { ClusteringObjective, type LossSettings } from './objective.ts';
