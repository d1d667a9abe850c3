export type { Epoch, NamedFact, Prediction, Question } from '@driftgraph/forecast';
export { batchesAt, buildTimeline, type Ranks, type Scores } from '@driftgraph/forecast/internal';
export type { DecrlCheckpoint } from './checkpoint.ts';
export { type DecrlFit, type DecrlOptions, fitDecrl, type HeldOutScores } from './fit.ts';
export type { SnapshotMemberships } from './memberships.ts';
export {
  type AskOptions,
  type DecrlMetadata,
  type DecrlModel,
  loadDecrl,
  type MembershipOptions,
  restoreDecrl,
} from './model.ts';
export { Network } from './network.ts';
export { type Part, resolveSettings, type Settings, type Task } from './settings.ts';
