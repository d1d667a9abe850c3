import { InputError, Stopwatch } from '@driftgraph/core';
import type { EventOptions } from '@driftgraph/datasets';
import { snapshotGraph, type TemporalGraph } from '@driftgraph/temporal-graph';
import {
  fitTgc,
  resolveTgcSettings,
  type TgcCheckpoint,
  type TgcModel,
  type TgcOptions,
} from '@driftgraph/tgc';
import { BACKBONE_NAMES, loadBackbone } from './backbones.ts';
import { advisingOnAbort, Checkpoints, identityOf, type ResumeOptions } from './checkpoints.ts';
import {
  clusterFileNames,
  clusterFiles,
  type ModelSummary,
  summariseModel,
} from './cluster-results.ts';
import { readEventFile } from './event-file.ts';
import { type NodeFileOptions, readLabelsFor, readRowsFor, withFeatures } from './node-files.ts';
import { modelReport, renderPage } from './reports.ts';
import type { RunContext } from './run-context.ts';
import { claimRunFolder } from './run-folder.ts';

type FitOptions = Omit<
  TgcOptions,
  'backbone' | 'start' | 'resume' | 'onCheckpoint' | keyof RunContext
>;

export interface ClusterOptions
  extends FitOptions,
    Omit<EventOptions, 'signal'>,
    NodeFileOptions,
    ResumeOptions {
  /** A name, or the path of a module. Default `htne`. */
  backbone?: string;
  /** Handed to the function that makes the backbone. */
  backboneOptions?: object;
  /** A starting embedding, in any form that `features` can have. */
  start?: string;
  /** Also write each node's share in each cluster. */
  soft?: boolean;
}

export interface ClusterSummary extends ModelSummary {
  samplesPerSecond: number;
  /** By phase, and the `total`. */
  seconds: Record<string, number>;
}

async function readInput(path: string, options: ClusterOptions, context: RunContext) {
  const { graph, layout } = await readEventFile(path, options, context);
  const labels = await readLabelsFor(graph.ids, options, context);
  if (options.features === undefined || (options.backbone ?? 'htne') !== 'htne') {
    const start = await readRowsFor(graph, options.start, options, context);
    return { graph: await withFeatures(graph, options, context), layout, start, labels };
  }
  if (options.start !== undefined) {
    throw new InputError(
      'htne can take features only as its start. Give --features or --start, not both.',
    );
  }
  context.onNote?.(
    `htne has no other use for features, so ${options.features} is its starting embedding.`,
  );
  return {
    graph,
    layout,
    start: await readRowsFor(graph, options.features, options, context),
    labels,
  };
}

/** Fits so that an abort loses no training: it leaves a checkpoint, or comes too late to count. */
async function fitWithCheckpoints(
  graph: TemporalGraph,
  options: TgcOptions,
  { onProgress, onNote, signal }: RunContext,
  checkpoints?: Checkpoints<TgcCheckpoint['meta']>,
): Promise<TgcModel> {
  signal?.throwIfAborted();
  const controller = new AbortController();
  let trained = false;
  const abort = () => {
    if (trained && checkpoints) onNote?.('Training is over, so the run finishes and saves first.');
    else controller.abort(signal?.reason);
  };
  signal?.addEventListener('abort', abort);
  const fit = fitTgc(graph, {
    ...options,
    signal: controller.signal,
    onCheckpoint: checkpoints && ((checkpoint) => checkpoints.write(checkpoint)),
    onProgress: (progress) => {
      trained ||= progress.phase === 'training' && progress.done === progress.total;
      onProgress?.(progress);
    },
  });
  return advisingOnAbort(fit, checkpoints, { onNote, signal }).finally(() =>
    signal?.removeEventListener('abort', abort),
  );
}

/** Clusters the events in a file, and writes the results to `out` if that is given. */
export async function runCluster(
  path: string,
  options: ClusterOptions = {},
  context: RunContext = {},
): Promise<ClusterSummary> {
  const { resume, soft } = options;
  const stopwatch = new Stopwatch();
  const continues = resume ? 'cluster' : undefined;
  const folder = await claimRunFolder({ ...options, continues }, clusterFileNames(soft));
  const backbone = await loadBackbone(options.backbone, options.backboneOptions);
  const { graph, layout, start, labels } = await stopwatch.time('reading', () =>
    readInput(path, options, context),
  );

  const fit: TgcOptions = { ...options, backbone, start, resume: undefined };
  const settings = resolveTgcSettings(graph, fit);
  const { meta, state } = snapshotGraph(graph);
  const identity =
    folder &&
    identityOf({ meta, state: start ? { ...state, start: start.data } : state }, settings);
  const checkpoints = identity && new Checkpoints<TgcCheckpoint['meta']>(folder, 'tgc', identity);
  const { checkpoint, results: finished } = (await checkpoints?.find(options, context)) ?? {};
  if (finished) return finished as ClusterSummary;

  const model = await fitWithCheckpoints(
    graph,
    { ...fit, resume: checkpoint },
    context,
    checkpoints,
  );
  stopwatch.add(model.seconds);
  const summary = await stopwatch.time('scoring', () => summariseModel(model, labels));
  const trained = summary.samples - (checkpoint?.meta.log.samples ?? 0);
  const samplesPerSecond = trained && trained / model.seconds.training;
  const results = () => ({ ...summary, samplesPerSecond, seconds: stopwatch.seconds });
  if (folder) {
    const ownBackbone = !BACKBONE_NAMES.includes(options.backbone ?? 'htne');
    const page = await stopwatch.time('report', () =>
      renderPage(path, modelReport(model, summary, layout)),
    );
    const { losses } = model.log;
    const record = {
      command: 'cluster',
      input: path,
      options,
      identity,
      results: results(),
      losses,
    };
    await stopwatch.time('writing', () =>
      folder.write(clusterFiles(model, { layout, ownBackbone }, page, soft), record),
    );
  }
  return results();
}
