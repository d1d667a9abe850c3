import {
  checkOptions,
  createMatrix,
  InputError,
  type Matrix,
  normaliseRows,
  type OptionNames,
  Random,
  RUN_OPTIONS,
  type RunOptions,
} from '@driftgraph/core';
import { inSlabs, perform, quietPause } from '@driftgraph/core/internal';
import { resolveThreads } from '@driftgraph/kernels';
import { asGraph, type GraphInput, type TemporalGraph } from '@driftgraph/temporal-graph';
import type { Encoder, Preset } from './backbone.ts';
import { type BackboneInput, checkBackbone } from './check-backbone.ts';
import { resolveSettings } from './settings.ts';
import { type TrainingLog, train } from './train.ts';
import { TRAINING_OPTIONS, type TrainingSettings } from './training-settings.ts';

export interface FitBackboneOptions extends Partial<TrainingSettings>, RunOptions {
  readonly backbone: BackboneInput;
  /** z⁰, a row for each node. Default: 128 columns of random rows of length 1. */
  readonly start?: Matrix;
  readonly preset?: Preset;
  readonly device?: string;
}

export const FIT_BACKBONE_OPTIONS: OptionNames<FitBackboneOptions> = {
  ...RUN_OPTIONS,
  ...TRAINING_OPTIONS,
  backbone: ['model'],
  start: ['init'],
  preset: true,
  device: true,
};

export interface FittedBackbone {
  readonly embeddings: Matrix;
  readonly settings: TrainingSettings;
  readonly log: TrainingLog;
}

/** Random rows of length 1. */
export function randomStart(nodes: number, seed: number, width = 128): Matrix {
  const random = new Random(seed);
  const start = createMatrix(nodes, width);
  for (let i = 0; i < start.data.length; i++) start.data[i] = random.normal();
  return normaliseRows(start);
}

/** Throws unless `start` has a row of finite numbers for each node. */
export function checkStart(graph: TemporalGraph, start: Matrix): Matrix {
  if (start.rows !== graph.nodeCount || start.columns < 1) {
    throw new InputError(
      `The starting embedding is ${start.rows} × ${start.columns}, but needs a row for each of ${graph.nodeCount} nodes.`,
    );
  }
  const bad = start.data.findIndex((value) => !Number.isFinite(value));
  if (bad >= 0) {
    const id = graph.ids[Math.floor(bad / start.columns)];
    throw new InputError(`The starting embedding of "${id}" holds ${start.data[bad]}.`);
  }
  return start;
}

/** A copy of the encoder's embeddings, checked, as a last step can diverge with no loss to show it. */
export async function finalEmbeddings(
  encoder: Encoder,
  start: Matrix,
  into: Matrix = createMatrix(start.rows, start.columns),
): Promise<Matrix> {
  const embeddings = await encoder.embeddings();
  const { rows, columns } = embeddings;
  if (rows !== start.rows || columns !== start.columns) {
    throw new Error(
      `The backbone's embeddings are ${rows} × ${columns}, not ${start.rows} × ${start.columns} as its start is.`,
    );
  }
  const copy = inSlabs(embeddings, ({ data }, first) => {
    for (let i = 0; i < data.length; i++) {
      if (Number.isFinite(data[i])) continue;
      throw new Error(`Training diverged: an embedding holds ${data[i]}. Lower the learning rate.`);
    }
    into.data.set(data, first * columns);
  });
  await perform(copy, quietPause());
  return into;
}

/**
 * Trains a backbone on its own loss alone.
 *
 * @example const { embeddings } = await fitBackbone(graph, { backbone: htne(), epochs: 5 });
 */
export async function fitBackbone(
  events: GraphInput,
  options: FitBackboneOptions,
): Promise<FittedBackbone> {
  const graph = asGraph('fitBackbone', events);
  checkOptions('fitBackbone', options, FIT_BACKBONE_OPTIONS);
  const backbone = checkBackbone('fitBackbone', options.backbone);
  const { preset = 'default', seed = 0, device, onProgress, signal } = options;
  const threads = resolveThreads(options.threads);
  const settings = resolveSettings(graph, backbone, preset, options);
  const start = checkStart(graph, options.start ?? randomStart(graph.nodeCount, seed));
  const encoder = await backbone.create({ graph, start, settings, preset, seed, threads, device });
  try {
    const log = await train(encoder, graph, { settings, seed, threads, onProgress, signal });
    return { embeddings: await finalEmbeddings(encoder, start), settings, log };
  } finally {
    encoder.dispose?.();
  }
}
