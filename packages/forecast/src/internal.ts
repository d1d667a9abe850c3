export { FORECASTER_OPTIONS } from './fit.ts';
export { Activity, fitActivity } from './history/activity.ts';
export { History, takeSurvey } from './history/history.ts';
export { addFacts, columnsOf } from './newer-facts.ts';
export {
  type Knowledge,
  type KnowledgeMetadata,
  modelPath,
  restoreKnowledge,
  restoreWeights,
  saveKnowledge,
  saveWeights,
  type Weights,
  type WeightsMetadata,
} from './parts.ts';
export { Predictor, type Ranking, type Refine } from './predictor.ts';
export { FORECAST_LINKS_OPTIONS } from './protocols/forecast-links.ts';
export { watchCalibration } from './protocols/held-out.ts';
export {
  type Ranks,
  rankFacts,
  type Scorer,
  type Scores,
  scorersOf,
  scoresOf,
} from './protocols/rank-facts.ts';
export { type Periods, splitFacts, splitWithoutTest } from './protocols/splits.ts';
export { type Batch, batchesAt, batchOf, type Queries, queriesAt, TASKS } from './queries.ts';
export { Answerer, QUESTION_OPTIONS } from './questions/answer.ts';
export { Names } from './questions/names.ts';
export { findSurprise } from './questions/surprise.ts';
export { Lists } from './ranker/lists.ts';
export { Ranker } from './ranker/ranker.ts';
export { listLoss } from './ranker/train-ranker.ts';
export { buildTimeline, inverseOf, type Timeline } from './timeline.ts';
export { type Training, trainForecaster } from './train.ts';
