import {
  type LinkOptions,
  type LinkResult,
  predictLinks,
  randomStart,
  type SplitScores,
} from '@driftgraph/backbone';
import { checkChoice, checkInteger, InputError, Stopwatch } from '@driftgraph/core';
import { type EventOptions, loadEvents } from '@driftgraph/datasets';
import { startingEmbedding } from '@driftgraph/embed';
import { loadBackbone } from './backbones.ts';
import { type NodeFileOptions, withFeatures } from './node-files.ts';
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
  /** z⁰: the usual starting embedding of the training events, or random rows. Default: as suits the backbone. */
  start?: (typeof STARTS)[number];
}

/** The test split's scores, and how they came about. */
export interface LinksSummary extends SplitScores, Omit<LinkResult, 'test' | 'log' | 'seconds'> {
  backbone: string;
  start: string;
  samplesPerSecond: number;
  /** By phase, and the `total`. */
  seconds: Record<string, number>;
}

const DIMENSIONS = 64;
const MOST_DIMENSIONS = 4096;
const STARTS = ['graph', 'random'] as const;

/** Trains on the early events of a file and scores predictions of the rest. `out` gets `run.json`. */
export async function runLinks(
  path: string,
  options: LinksOptions = {},
  context: RunContext = {},
): Promise<LinksSummary> {
  const { dimensions = DIMENSIONS, seed, threads } = options;
  const { onNote, onProgress, signal } = context;
  const stopwatch = new Stopwatch();
  const folder = await claimRunFolder(options, []);
  const backbone = await loadBackbone(options.backbone, options.backboneOptions);
  const usual = backbone.linksFromRandomStart ? 'random' : 'graph';
  const start = checkChoice('start', options.start ?? usual, STARTS);
  checkInteger('dimensions', dimensions, 1, MOST_DIMENSIONS);
  if (options.features !== undefined && backbone.name === 'htne') {
    throw new InputError('htne has no use for --features here. Choose --backbone tgn or trend.');
  }
  const graph = await stopwatch.time('reading', async () => {
    const loaded = await loadEvents(path, options);
    for (const note of loaded.notes) onNote?.(note);
    return withFeatures(loaded.graph, options, context);
  });

  const run = { seed, threads, onProgress, signal };
  const { test, log, seconds, ...details } = await predictLinks(graph, {
    ...options,
    ...run,
    backbone,
    start: (training) =>
      start === 'random'
        ? randomStart(training.nodeCount, seed ?? 0, dimensions)
        : startingEmbedding(training, { ...run, dimensions }),
  });
  stopwatch.add(seconds);
  const results = {
    backbone: backbone.name,
    start,
    ...test,
    ...details,
    samplesPerSecond: log.samples && log.samples / seconds.training,
    seconds: stopwatch.seconds,
  };
  await folder?.write({}, { command: 'links', input: path, options, results, losses: log.losses });
  return results;
}
