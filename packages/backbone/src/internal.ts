export { type BackboneInput, checkBackbone, isBackbone } from './check-backbone.ts';
export { CHUNK_SIZE, countChunks } from './chunks.ts';
export { extraLossOf } from './extra-loss.ts';
export { checkStart, FIT_BACKBONE_OPTIONS, finalEmbeddings, randomStart } from './fit-backbone.ts';
export { LINK_OPTIONS } from './links/predict-links.ts';
export {
  type LinkReport,
  type LinkScorer,
  PROTOCOL_OPTIONS,
  type ProtocolOptions,
  scoreSplit,
  scoringSettings,
} from './links/protocol.ts';
export { splitForLinks } from './links/time-split.ts';
export { DistinctNodes } from './neural/distinct-nodes.ts';
export { resolveSettings } from './settings.ts';
export { TRAINING_OPTIONS } from './training-settings.ts';
