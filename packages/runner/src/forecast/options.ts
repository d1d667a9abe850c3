import type { DecrlOptions } from '@driftgraph/decrl';
import type { ResumeOptions } from '../checkpoints.ts';
import type { RunContext } from '../run-context.ts';
import type { Layout } from './saved-forecaster.ts';

export interface ForecastOptions
  extends Omit<DecrlOptions, 'every' | 'resume' | 'onCheckpoint' | keyof RunContext>,
    Layout,
    ResumeOptions {
  /** The length of a snapshot, or of a log's period: a number in the unit of the times, or such as `1d`. */
  every?: string | number;
}
