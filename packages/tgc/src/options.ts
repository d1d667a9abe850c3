import {
  type Backbone,
  type Preset,
  resolveSettings,
  type TrainingSettings,
} from '@driftgraph/backbone';
import {
  checkChoice,
  checkInteger,
  checkNumber,
  counted,
  InputError,
  type Matrix,
  type RunOptions,
  withDefaults,
} from '@driftgraph/core';
import type { TemporalGraph } from '@driftgraph/temporal-graph';
import type { TgcCheckpoint } from './checkpoint.ts';
import type { LossSettings } from './objective.ts';

export interface TgcOptions extends Partial<TrainingSettings>, Partial<LossSettings>, RunOptions {
  readonly backbone: Backbone;
  /** Default `'auto'`. */
  readonly clusters?: number | 'auto';
  /** `'paper'` is the equations and settings as printed. */
  readonly preset?: Preset;
  /** The width of the embeddings. Default 128, or that of `start`. */
  readonly dimensions?: number;
  /** z⁰, a row for each node, in place of the preset's starting embedding. */
  readonly start?: Matrix;
  readonly device?: string;
  /** Called at intervals during training, and when it is aborted. */
  readonly onCheckpoint?: (checkpoint: TgcCheckpoint) => void | Promise<void>;
  /** Default 60. */
  readonly checkpointSeconds?: number;
  /** A checkpoint of a run with the same graph and options, to go on from. */
  readonly resume?: TgcCheckpoint;
}

/** Every choice that shaped a model, as plain JSON. */
export interface TgcSettings extends TrainingSettings, LossSettings {
  readonly backbone: string;
  readonly backboneOptions?: object;
  readonly preset: Preset;
  readonly clusters: number | 'auto';
  readonly dimensions: number;
  readonly seed: number;
}

const LOSSES: LossSettings = { nodeWeight: 1, batchWeight: 1 };

const MOST_DIMENSIONS = 4096;

export function resolveTgcSettings(graph: TemporalGraph, options: TgcOptions): TgcSettings {
  const { backbone, start, clusters = 'auto', seed = 0 } = options;
  if (typeof backbone?.create !== 'function') {
    throw new InputError('fitTgc needs a backbone, such as { backbone: htne() }.');
  }
  const preset = checkChoice('preset', options.preset ?? 'default', ['default', 'paper']);
  if (clusters !== 'auto' && checkInteger('clusters', clusters) > graph.nodeCount) {
    throw new InputError(
      `${clusters} clusters were asked for, but the graph has only ${counted(graph.nodeCount, 'node')}.`,
    );
  }
  const dimensions = options.dimensions ?? start?.columns ?? 128;
  checkInteger('dimensions', dimensions, 1, MOST_DIMENSIONS);
  if (start && start.columns !== dimensions) {
    throw new InputError(
      `dimensions is ${dimensions}, but the starting embedding has ${counted(start.columns, 'column')}. Leave dimensions unset.`,
    );
  }
  const losses = withDefaults(LOSSES, options);
  checkNumber('nodeWeight', losses.nodeWeight);
  checkNumber('batchWeight', losses.batchWeight);
  return {
    backbone: backbone.name,
    backboneOptions: backbone.options,
    preset,
    clusters,
    dimensions,
    seed: checkInteger('seed', seed, 0, 2 ** 32 - 1),
    ...resolveSettings(graph, backbone, preset, options),
    ...losses,
  };
}
