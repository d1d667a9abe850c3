import type { Backbone, Preset, TrainingSettings } from '@driftgraph/backbone';
import {
  type BackboneInput,
  checkBackbone,
  resolveSettings,
  TRAINING_OPTIONS,
} from '@driftgraph/backbone/internal';
import { checkChoiceOfLevel } from '@driftgraph/clustering/internal';
import {
  checkChoice,
  checkInteger,
  checkNumber,
  counted,
  InputError,
  type Matrix,
  type OptionNames,
  RUN_OPTIONS,
  type RunOptions,
  withDefaults,
} from '@driftgraph/core';
import type { TemporalGraph } from '@driftgraph/temporal-graph';
import type { TgcCheckpoint } from './checkpoint.ts';
import type { LossSettings } from './objective.ts';
import { fitInMemory, USUAL_DIMENSIONS } from './room.ts';
import { NO_BACKBONE, type TgcSettings } from './settings.ts';

export interface TgcOptions extends Partial<TrainingSettings>, Partial<LossSettings>, RunOptions {
  /** `'none'` gives the communities without an embedding. */
  readonly backbone: BackboneInput | typeof NO_BACKBONE;
  /** Default `'auto'`. */
  readonly clusters?: number | 'auto';
  /** The level to report, from 0 for the coarsest. */
  readonly level?: number;
  /** `'paper'` is the equations and settings as printed. */
  readonly preset?: Preset;
  /** The width of the embeddings. Default: that of `start`, or else 128, or the most that fit in memory. */
  readonly dimensions?: number;
  /** z⁰, a row for each node, in place of the preset's starting embedding. */
  readonly start?: Matrix;
  /** Where nodes drift, the default start puts each among its latest partners. Default true. */
  readonly drift?: boolean;
  readonly device?: string;
  /** Told of a choice that was made unasked. Default: a process warning. */
  readonly onNote?: (note: string) => void;
  /** Called at intervals during training, and when it is aborted. */
  readonly onCheckpoint?: (checkpoint: TgcCheckpoint) => void | Promise<void>;
  /** Default 60. */
  readonly checkpointSeconds?: number;
  /** A checkpoint of a run with the same graph and options, to go on from. */
  readonly resume?: TgcCheckpoint;
}

export const TGC_OPTIONS: OptionNames<TgcOptions> = {
  ...RUN_OPTIONS,
  ...TRAINING_OPTIONS,
  backbone: true,
  clusters: ['k', 'nClusters', 'communities'],
  level: true,
  preset: true,
  dimensions: ['dim', 'width'],
  start: true,
  drift: true,
  nodeWeight: true,
  batchWeight: true,
  device: true,
  onNote: true,
  onCheckpoint: true,
  checkpointSeconds: true,
  resume: true,
};

const LOSSES: Record<Preset, LossSettings> = {
  default: { nodeWeight: 3, batchWeight: 1 },
  paper: { nodeWeight: 1, batchWeight: 1 },
};
const MOST_DIMENSIONS = 4096;
/** A backbone that only refines its start needs no more visits to the average node, beyond a second or so of work. */
const MOST_VISITS = 5;
const SAMPLES_ALWAYS_AFFORDED = 500_000;

/** Gives a model without an embedding the usual settings, and no training. */
const UNTRAINED = { name: NO_BACKBONE, defaults: () => ({ epochs: 0 }) } as unknown as Backbone;

export const backboneOf = ({ backbone }: Pick<TgcOptions, 'backbone'>): Backbone | undefined =>
  backbone === NO_BACKBONE ? undefined : checkBackbone('fitTgc', backbone);

/** The backbone's own plan, cut to the samples that are worth their time. Rows move as far in fewer steps. */
function shorten(graph: TemporalGraph, plan: TrainingSettings, given: TgcOptions) {
  const perEpoch = (graph.directed ? 1 : 2) * graph.eventCount;
  const passes = Math.min(
    Math.max(MOST_VISITS * graph.nodeCount, SAMPLES_ALWAYS_AFFORDED) / perEpoch,
    plan.epochs,
  );
  const epochs = Math.ceil(passes);
  const learningRate = given.learningRate ?? (plan.learningRate * plan.epochs) / passes;
  return { ...plan, epochs, learningRate, eventShare: passes / epochs };
}

export const isWidthOpen = ({ dimensions, start, preset }: TgcOptions): boolean =>
  dimensions === undefined && !start && preset !== 'paper';

function checkDimensions({
  start,
  dimensions = start?.columns ?? USUAL_DIMENSIONS,
}: TgcOptions): number {
  checkInteger('dimensions', dimensions, 1, MOST_DIMENSIONS);
  if (!start || start.columns === dimensions) return dimensions;
  throw new InputError(
    `dimensions is ${dimensions}, but the starting embedding has ${counted(start.columns, 'column')}. Leave dimensions unset.`,
  );
}

export function resolveTgcSettings(graph: TemporalGraph, options: TgcOptions): TgcSettings {
  const { clusters = 'auto', level, drift = true, seed = 0 } = options;
  const backbone = backboneOf(options);
  const preset = checkChoice('preset', options.preset ?? 'default', ['default', 'paper']);
  checkChoiceOfLevel(graph, options);
  if (!backbone && (preset === 'paper' || options.start)) {
    throw new InputError(
      `${options.start ? 'A starting embedding' : 'The paper preset'} needs a backbone, such as htne.`,
    );
  }
  const losses = withDefaults(LOSSES[preset], options);
  checkNumber('nodeWeight', losses.nodeWeight);
  checkNumber('batchWeight', losses.batchWeight);
  const plan = resolveSettings(graph, backbone ?? UNTRAINED, preset, options);
  const mayShorten =
    options.epochs === undefined &&
    preset === 'default' &&
    backbone?.refinesStart &&
    plan.epochs > 0;
  const settings = {
    backbone: backbone?.name ?? NO_BACKBONE,
    backboneOptions: backbone?.options,
    preset,
    clusters,
    level,
    dimensions: backbone ? checkDimensions(options) : 0,
    drift,
    seed: checkInteger('seed', seed, 0, 2 ** 32 - 1),
    ...(mayShorten ? shorten(graph, plan, options) : { ...plan, eventShare: 1 }),
    ...losses,
  };
  return backbone ? fitInMemory(graph, backbone, settings, isWidthOpen(options)) : settings;
}
