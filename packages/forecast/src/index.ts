export type { Calibration } from './chance/fit-hazards.ts';
export { type ForecasterFit, type ForecasterOptions, fitForecaster } from './fit.ts';
export {
  type Forecaster,
  type ForecasterMetadata,
  loadForecaster,
  restoreForecaster,
} from './forecaster.ts';
export type { Addition, Happenings } from './newer-facts.ts';
export {
  type ForecastLinksOptions,
  type ForecastLinksResult,
  forecastLinks,
} from './protocols/forecast-links.ts';
export type { Task } from './queries.ts';
export type { Prediction, Question } from './questions/answer.ts';
export type { NamedFact } from './questions/support.ts';
export type { Epoch } from './ranker/train-ranker.ts';
