import {
  checkChoice,
  checkInteger,
  checkNumber,
  InputError,
  type OptionNames,
  withDefaults,
} from '@driftgraph/core';
import { TASKS } from '@driftgraph/forecast/internal';

const PARTS = [
  'alignment',
  'fusion',
  'correlation',
  'global-graph',
  'smoothness',
  'decrl',
] as const;

/** `relation` answers (subject, ?, object), and `entity` answers (subject, relation, ?). */
export type Task = (typeof TASKS)[number];
/** What can be left out: the paper's five ablations, or all of DECRL. */
export type Part = (typeof PARTS)[number];

/** The package's README gives each one's meaning and defaults. */
export interface Settings {
  /** `default` has DECRL correct the forecaster; `paper` is DECRL alone. */
  readonly preset: 'default' | 'paper';
  readonly task: Task;
  readonly dimensions: number;
  readonly clusters: number;
  readonly window: number;
  readonly layers: number;
  readonly kernels: number;
  readonly fuzziness: number;
  /** β, the weight of the past in each cluster. */
  readonly fusion: number;
  /** λ, the weight of the smoothness loss. */
  readonly smoothness: number;
  /** Fits the clusters to all entities, not to each snapshot's active ones. */
  readonly fitAll: boolean;
  /** Adds each entity's own convolved vector to what it gets from its clusters. */
  readonly ownEvents: boolean;
  readonly without: readonly Part[];
  readonly dropout: number;
  readonly learningRate: number;
  readonly weightDecay: number;
  /** The most queries in a step. A step never spans two snapshots. */
  readonly batchSize: number;
}

const PAPER: Settings = {
  preset: 'paper',
  task: 'relation',
  dimensions: 200,
  clusters: 14,
  window: 7,
  layers: 2,
  kernels: 50,
  fuzziness: 1.1,
  fusion: 0.5,
  smoothness: 0.2,
  fitAll: false,
  ownEvents: false,
  without: [],
  dropout: 0.2,
  learningRate: 1e-3,
  weightDecay: 1e-5,
  batchSize: 2048,
};

const DEFAULT: Settings = {
  ...PAPER,
  preset: 'default',
  dimensions: 32,
  clusters: 8,
  window: 2,
  layers: 1,
  smoothness: 0.02,
  ownEvents: true,
  learningRate: 4e-3,
  weightDecay: 0,
};

export const SETTING_OPTIONS = Object.fromEntries(
  Object.keys(PAPER).map((name) => [name, true]),
) as OptionNames<Settings>;

export function resolveSettings(options: Partial<Settings>): Settings {
  const preset = checkChoice('preset', options.preset ?? 'default', ['default', 'paper']);
  const settings = withDefaults(preset === 'paper' ? PAPER : DEFAULT, options);
  checkChoice('task', settings.task, TASKS);
  if (checkInteger('dimensions', settings.dimensions, 2, 1024) % 2 === 1) {
    throw new InputError(`dimensions must be even, not ${settings.dimensions}.`);
  }
  checkInteger('clusters', settings.clusters, 1, 128);
  checkInteger('window', settings.window, 1, 32);
  checkInteger('layers', settings.layers, 1, 8);
  checkInteger('kernels', settings.kernels, 1, 256);
  checkInteger('batchSize', settings.batchSize, 2);
  checkNumber('fuzziness', settings.fuzziness, 1.001, 10);
  for (const name of ['fusion', 'smoothness', 'learningRate', 'weightDecay'] as const) {
    checkNumber(name, settings[name], 0, 1);
  }
  checkNumber('dropout', settings.dropout, 0, 0.9);
  for (const part of settings.without) checkChoice('without', part, PARTS);
  if (preset === 'paper' && settings.without.includes('decrl')) {
    throw new InputError('The paper preset is DECRL alone, so it cannot go without decrl.');
  }
  return settings;
}
