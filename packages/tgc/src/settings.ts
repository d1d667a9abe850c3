import type { Preset, TrainingSettings } from '@driftgraph/backbone';
import type { LossSettings } from './objective.ts';

/** The name under which a model without an embedding is saved. */
export const NO_BACKBONE = 'none';

/** Every choice that shaped a model, as plain JSON. */
export interface TgcSettings extends TrainingSettings, LossSettings {
  readonly backbone: string;
  readonly backboneOptions?: object;
  readonly preset: Preset;
  readonly clusters: number | 'auto';
  readonly level?: number;
  readonly dimensions: number;
  /** The start's, if memory allowed fewer than usual. */
  readonly landmarks?: number;
  readonly drift: boolean;
  /** The share of the events that an epoch trains on. */
  readonly eventShare: number;
  readonly seed: number;
}
