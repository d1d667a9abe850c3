import type { Settings } from './settings.ts';

/** How the presets differ in kind. `settings.ts` has their sizes. */
export interface Preset {
  /** DECRL corrects the forecaster's shortlists by analogy, where it would else decode with ConvTransE. */
  readonly corrects: boolean;
  /** Entities start from their spectral positions, and each window from their whole past. */
  readonly placesEntities: boolean;
  /** The weights that are kept are a running average, which is steadier than the latest ones. */
  readonly averages: boolean;
  readonly clipNorm?: number;
}

const PRESETS: Record<Settings['preset'], Preset> = {
  default: { corrects: true, placesEntities: true, averages: true },
  paper: { corrects: false, placesEntities: false, averages: false, clipNorm: 1 },
};

export const presetOf = ({ preset }: Settings): Preset => PRESETS[preset];
