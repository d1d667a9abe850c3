export { loadBackbone } from './backbones.ts';
export { type ClusterOptions, type ClusterSummary, runCluster } from './cluster.ts';
export {
  type GraphExportOptions,
  type GraphExportSummary,
  runGraphExport,
} from './export-graph.ts';
export { type ExportOptions, type ExportSummary, runExport } from './forecast/export.ts';
export type { ForecastOptions } from './forecast/options.ts';
export { type Forecast, type PredictOptions, runPredict, runQueries } from './forecast/predict.ts';
export { runSurprise, type SurpriseOptions, type SurpriseSummary } from './forecast/score.ts';
export { type ForecastSummary, runForecast } from './forecast/train.ts';
export type { ForecastUpdateSummary } from './forecast/update.ts';
export { type LinksOptions, type LinksSummary, runLinks } from './links.ts';
export type { ModelSummary } from './model-summary.ts';
export type { RunContext } from './run-context.ts';
export { claimRunFolder, type OutputOptions } from './run-folder.ts';
export { type SampleOptions, type SampleSummary, writeSample } from './sample.ts';
export { type LoadOptions, loadModel, saveModel } from './saved-model.ts';
export { type Scores, scoreFiles } from './score.ts';
export { runTrack, type TrackRunOptions } from './track.ts';
export type { TrackSummary } from './track-summary.ts';
export type { TrackUpdateSummary } from './track-update.ts';
export { runUpdate, type UpdateRunOptions, type UpdateRunSummary } from './update.ts';
