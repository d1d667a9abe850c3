import {
  type LinkOptions,
  type LinkResult,
  predictLinks,
  type SplitScores,
} from '@driftgraph/backbone';
import {
  LINK_OPTIONS,
  type LinkReport,
  PROTOCOL_OPTIONS,
  randomStart,
} from '@driftgraph/backbone/internal';
import {
  checkInteger,
  checkOptions,
  InputError,
  type OptionNames,
  pickOptions,
  Stopwatch,
} from '@driftgraph/core';
import type { EventOptions } from '@driftgraph/datasets';
import { startingEmbedding } from '@driftgraph/embed';
import type { TemporalGraph } from '@driftgraph/temporal-graph';
import { loadBackbone } from './backbones.ts';
import { readEventFile } from './event-file.ts';
import { type NodeFileOptions, readRowsFor, withFeatures } from './node-files.ts';
import { FILE_OPTIONS } from './option-names.ts';
import type { RunContext } from './run-context.ts';
import { claimRunFolder, type OutputOptions } from './run-folder.ts';

export interface LinksOptions
  extends Omit<LinkOptions, 'backbone' | 'start' | keyof RunContext>,
    EventOptions,
    Pick<NodeFileOptions, 'features'>,
    OutputOptions {
  /** A name, or the path of a module. Default: none, or `htne` if an option that only backbones have is given. */
  backbone?: string;
  /** Handed to the function that makes the backbone. */
  backboneOptions?: object;
  /** The width of the embedding. Default 64. */
  dimensions?: number;
  /** A starting embedding, in any form that `features` can have. */
  start?: string;
  /** Start from random rows, rather than from the training events. Default: as suits the backbone. */
  randomStart?: boolean;
}

const LINKS_OPTIONS: OptionNames<LinksOptions> = {
  ...LINK_OPTIONS,
  ...FILE_OPTIONS,
  features: true,
  backboneOptions: true,
  dimensions: true,
  randomStart: true,
};

interface BackboneDetails extends Pick<LinkResult, 'settings'> {
  backbone: string;
  start: 'graph' | 'random' | 'file';
  samplesPerSecond: number;
  /** The forecaster's scores on the same negatives. */
  forecaster: Pick<LinkReport, 'validation' | 'test'>;
}

/** The test split's scores, and how they came about. They are the backbone's, if there is one. */
export interface LinksSummary
  extends SplitScores,
    Omit<LinkReport, 'test'>,
    Partial<BackboneDetails> {
  /** By phase, and the `total`. */
  seconds: Record<string, number>;
}

const DIMENSIONS = 64;
const MOST_DIMENSIONS = 4096;
const FOR_BACKBONES = [
  'backbone',
  'backboneOptions',
  'dimensions',
  'start',
  'randomStart',
  'features',
  'preset',
  'history',
  'negatives',
  'order',
  'batchSize',
  'learningRate',
] as const;

/** Loads the backbone and checks its options, before any file is read. Returns what runs it. */
async function prepareBackbone(options: LinksOptions, context: RunContext) {
  const { dimensions = DIMENSIONS, seed, threads } = options;
  const backbone = await loadBackbone(options.backbone, options.backboneOptions);
  if (options.start !== undefined && (options.randomStart || options.dimensions !== undefined)) {
    throw new InputError(
      '--start gives the rows and their width, so leave out --random-start and --dimensions.',
    );
  }
  const isRandom = options.randomStart ?? backbone.linksFromRandomStart;
  checkInteger('dimensions', dimensions, 1, MOST_DIMENSIONS);
  if (options.features !== undefined && backbone.ignoresFeatures) {
    throw new InputError(
      `${backbone.name} has no use for --features here. Choose --backbone tgn or trend.`,
    );
  }
  return async (events: TemporalGraph) => {
    const graph = await withFeatures(events, options, context);
    const given = await readRowsFor(graph, options.start, options, context);
    const run = { seed, threads, onProgress: context.onProgress, signal: context.signal };
    const start = (training: TemporalGraph) =>
      given ??
      (isRandom
        ? randomStart(training.nodeCount, seed ?? 0, dimensions)
        : startingEmbedding(training, { ...run, dimensions }));
    const result = await predictLinks(
      graph,
      pickOptions({ ...options, ...run, backbone, start }, LINK_OPTIONS),
    );
    return {
      ...result,
      backbone: backbone.name,
      start: given ? 'file' : isRandom ? 'random' : 'graph',
    } as const;
  };
}

/** Trains on the early events of a file and scores predictions of the rest. `out` gets `run.json`. */
export async function runLinks(
  path: string,
  options: LinksOptions = {},
  context: RunContext = {},
): Promise<LinksSummary> {
  checkOptions('runLinks', options, LINKS_OPTIONS);
  const { onProgress, signal } = context;
  const stopwatch = new Stopwatch();
  const folder = await claimRunFolder(options, []);
  const hasBackbone =
    options.backbone !== 'none' && FOR_BACKBONES.some((name) => options[name] !== undefined);
  const runBackbone = hasBackbone ? await prepareBackbone(options, context) : undefined;
  const { graph } = await stopwatch.time('reading', () => readEventFile(path, options, context));
  const ofBackbone = await runBackbone?.(graph);
  const protocol = pickOptions({ ...options, onProgress, signal }, PROTOCOL_OPTIONS);
  const { forecastLinks } = await import('@driftgraph/forecast');
  const forecaster = await forecastLinks(graph, {
    ...protocol,
    epochs: hasBackbone ? undefined : options.epochs,
  });

  const { test, validation, twoSided, trainingEvents, seconds } = ofBackbone ?? forecaster;
  stopwatch.add(seconds);
  const details = ofBackbone && {
    backbone: ofBackbone.backbone,
    start: ofBackbone.start,
    settings: ofBackbone.settings,
    samplesPerSecond: ofBackbone.log.samples && ofBackbone.log.samples / seconds.training,
    forecaster: { validation: forecaster.validation, test: forecaster.test },
  };
  const results = {
    ...test,
    validation,
    twoSided,
    trainingEvents,
    ...details,
    seconds: stopwatch.seconds,
  };
  const losses = ofBackbone?.log.losses ?? forecaster.epochs.map(({ loss }) => ({ ranking: loss }));
  await folder?.write({}, { command: 'links', input: path, options, results, losses });
  return results;
}
