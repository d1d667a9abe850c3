export type { DecrlCheckpoint } from './checkpoint.ts';
export type { Ranks, Scores } from './evaluate.ts';
export { type DecrlFit, type DecrlOptions, fitDecrl, type HeldOutScores } from './fit.ts';
export type { SnapshotMemberships } from './memberships.ts';
export {
  type DecrlMetadata,
  type DecrlModel,
  loadDecrl,
  type MembershipOptions,
  restoreDecrl,
} from './model.ts';
export { Network } from './network.ts';
export type { Prediction, Question } from './predict.ts';
export { batchesAt } from './queries.ts';
export { type Part, resolveSettings, type Settings, type Task } from './settings.ts';
export type { NamedFact } from './support.ts';
export { buildTimeline } from './timeline.ts';
export type { Epoch } from './train.ts';
