export type { TgcCheckpoint } from './checkpoint.ts';
export { fitTgc } from './fit.ts';
export { TgcModel } from './model.ts';
export { ClusteringObjective, type LossSettings } from './objective.ts';
export type { TgcOptions } from './options.ts';
export type { TgcSettings } from './settings.ts';
export type { TgcSnapshot } from './snapshot.ts';
export type { TimelineSnapshot, TrackSettings } from './timeline-parts.ts';
export {
  type CommunityTimeline,
  restoreTimeline,
  type TrackedChange,
  type TrackedWindow,
  type TrackOptions,
  trackCommunities,
} from './track.ts';
export type { UpdateOptions, UpdateSummary } from './update.ts';
