export type { Backbone, BackboneContext, Encoder, Pairs, Preset, Step } from './backbone.ts';
export type { ExtraLoss, RowGradient } from './extra-loss.ts';
export type { TrainingSettings } from './settings.ts';
