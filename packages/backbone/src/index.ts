export { arrayState } from './array-state.ts';
export type { Backbone, BackboneContext, Encoder, Pairs, Preset, Step } from './backbone.ts';
export { type ExtraLoss, extraLossOf, type RowGradient } from './extra-loss.ts';
export {
  checkStart,
  type FitBackboneOptions,
  type FittedBackbone,
  finalEmbeddings,
  fitBackbone,
} from './fit-backbone.ts';
export { GradientPass } from './gradient-pass.ts';
export {
  CHUNK_SIZE,
  countChunks,
  type LossTerm,
  type SourceChunk,
  type TermWork,
} from './loss-term.ts';
export type { SampleView } from './sample-view.ts';
export { resolveSettings, type TrainingSettings } from './settings.ts';
export { type Objective, type TrainingLog, type TrainOptions, train } from './train.ts';
