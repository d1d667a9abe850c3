export { arrayState } from './array-state.ts';
export type { Backbone, BackboneContext, Encoder, Pairs, Preset, Step } from './backbone.ts';
export { type ConformanceTest, conformanceTests } from './conformance/conformance.ts';
export { EncoderInputs } from './encoder-inputs.ts';
export type { EventLog } from './event-log.ts';
export { type ExtraLoss, extraLossOf, type RowGradient } from './extra-loss.ts';
export {
  checkStart,
  type FitBackboneOptions,
  type FittedBackbone,
  finalEmbeddings,
  fitBackbone,
  randomStart,
} from './fit-backbone.ts';
export { GradientPass } from './gradient-pass.ts';
export {
  CHUNK_SIZE,
  countChunks,
  type LossTerm,
  type SourceChunk,
  type TermWork,
} from './loss-term.ts';
export { type LinkOptions, type LinkResult, predictLinks } from './predict-links.ts';
export {
  type BatchQueries,
  batchQueries,
  embedInChunks,
  type PairQueries,
  type Queries,
  scoreInChunks,
} from './queries.ts';
export { RecentNeighbours } from './recent-neighbours.ts';
export type { SampleView } from './sample-view.ts';
export {
  type LinkScores,
  type PairScores,
  type ScoreLinksOptions,
  type SplitScores,
  scoreLinks,
} from './score-links.ts';
export { resolveSettings, type TrainingSettings } from './settings.ts';
export { splitByTime, type TimeSplit } from './time-split.ts';
export { type Objective, type TrainingLog, type TrainOptions, train } from './train.ts';
