export { arrayState } from './array-state.ts';
export type { Backbone, BackboneContext, Encoder, Pairs, Preset, Step } from './backbone.ts';
export type { ChunkView } from './chunk-view.ts';
export { type ConformanceTest, conformanceTests } from './conformance/conformance.ts';
export type { ExtraLoss } from './extra-loss.ts';
export {
  type FitBackboneOptions,
  type FittedBackbone,
  fitBackbone,
} from './fit-backbone.ts';
export { GradientPass, type RowGradient } from './gradient-pass.ts';
export type { LinkScores, PairScores } from './links/link-scores.ts';
export { type LinkOptions, type LinkResult, predictLinks } from './links/predict-links.ts';
export type { ScoreLinksOptions, SplitScores } from './links/protocol.ts';
export { scoreLinks } from './links/score-links.ts';
export { splitByTime, type TimeSplit } from './links/time-split.ts';
export type { LossTerm, TermWork } from './loss-term.ts';
export { EncoderInputs } from './neural/encoder-inputs.ts';
export type { EventLog } from './neural/event-log.ts';
export {
  type BatchQueries,
  batchQueries,
  embedInChunks,
  type PairQueries,
  type Queries,
  scoreInChunks,
} from './neural/queries.ts';
export { RecentNeighbours } from './neural/recent-neighbours.ts';
export type { Partners } from './partners.ts';
export type { SampleView } from './sample-view.ts';
export { resolveSettings, type TrainingSettings } from './settings.ts';
export type { SourceChunk } from './source-chunk.ts';
export { type Objective, type TrainingLog, type TrainOptions, train } from './train.ts';
