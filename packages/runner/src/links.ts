import {
  type LinkOptions,
  type LinkResult,
  predictLinks,
  randomStart,
  type SplitScores,
} from '@driftgraph/backbone';
import { checkInteger, InputError, Stopwatch } from '@driftgraph/core';
import type { EventOptions } from '@driftgraph/datasets';
import { startingEmbedding } from '@driftgraph/embed';
import { loadBackbone } from './backbones.ts';
import { readEventFile } from './event-file.ts';
import { type NodeFileOptions, readRowsFor, withFeatures } from './node-files.ts';
import type { RunContext } from './run-context.ts';
import { claimRunFolder, type OutputOptions } from './run-folder.ts';

export interface LinksOptions
  extends Omit<LinkOptions, 'backbone' | 'start' | keyof RunContext>,
    EventOptions,
    Pick<NodeFileOptions, 'features'>,
    OutputOptions {
  /** A name, or the path of a module. Default `htne`. */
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

/** The test split's scores, and how they came about. */
export interface LinksSummary extends SplitScores, Omit<LinkResult, 'test' | 'log' | 'seconds'> {
  backbone: string;
  start: 'graph' | 'random' | 'file';
  samplesPerSecond: number;
  /** By phase, and the `total`. */
  seconds: Record<string, number>;
}

const DIMENSIONS = 64;
const MOST_DIMENSIONS = 4096;

/** Trains on the early events of a file and scores predictions of the rest. `out` gets `run.json`. */
export async function runLinks(
  path: string,
  options: LinksOptions = {},
  context: RunContext = {},
): Promise<LinksSummary> {
  const { dimensions = DIMENSIONS, seed, threads } = options;
  const { onProgress, signal } = context;
  const stopwatch = new Stopwatch();
  const folder = await claimRunFolder(options, []);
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
  const graph = await stopwatch.time('reading', async () =>
    withFeatures((await readEventFile(path, options, context)).graph, options, context),
  );
  const given = await stopwatch.time('reading', () =>
    readRowsFor(graph, options.start, options, context),
  );

  const run = { seed, threads, onProgress, signal };
  const { test, log, seconds, ...details } = await predictLinks(graph, {
    ...options,
    ...run,
    backbone,
    start: (training) =>
      given ??
      (isRandom
        ? randomStart(training.nodeCount, seed ?? 0, dimensions)
        : startingEmbedding(training, { ...run, dimensions })),
  });
  stopwatch.add(seconds);
  const results: LinksSummary = {
    backbone: backbone.name,
    start: given ? 'file' : isRandom ? 'random' : 'graph',
    ...test,
    ...details,
    samplesPerSecond: log.samples && log.samples / seconds.training,
    seconds: stopwatch.seconds,
  };
  await folder?.write({}, { command: 'links', input: path, options, results, losses: log.losses });
  return results;
}
