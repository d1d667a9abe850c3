export { loadBackbone } from './backbones.ts';
export { type ClusterOptions, type ClusterSummary, runCluster } from './cluster.ts';
export type { ModelSummary } from './cluster-results.ts';
export type { RunContext } from './run-context.ts';
export { claimRunFolder, MODEL_FILE, type OutputOptions, type RunFolder } from './run-folder.ts';
export { type SampleOptions, type SampleSummary, writeSample } from './sample.ts';
export { type LoadOptions, loadModel, saveModel } from './saved-model.ts';
export { type Scores, scoreFiles } from './score.ts';
export { runUpdate, type UpdateRunOptions, type UpdateRunSummary } from './update.ts';
