import type { Epoch } from '@driftgraph/forecast';

export interface EpochSummary {
  epochs: number;
  /** Of training, without validation. */
  secondsPerEpoch: number;
}

export const NO_EPOCH_NOTE =
  'No epoch beat counting on validation, so this model answers by counts.';

export function summariseEpochs(epochs: readonly Epoch[]): EpochSummary {
  return {
    epochs: epochs.length,
    secondsPerEpoch: epochs.reduce((sum, epoch) => sum + epoch.seconds / epochs.length, 0),
  };
}
