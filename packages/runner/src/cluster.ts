import { checkOptions, type OptionNames, pickOptions, Stopwatch } from '@driftgraph/core';
import type { EventOptions } from '@driftgraph/datasets';
import { snapshotGraph, type TemporalGraph } from '@driftgraph/temporal-graph';
import { fitTgc, type TgcCheckpoint, type TgcModel, type TgcOptions } from '@driftgraph/tgc';
import { resolveTgcSettings, TGC_OPTIONS } from '@driftgraph/tgc/internal';
import { BACKBONE_NAMES, loadBackbone, NO_BACKBONE } from './backbones.ts';
import { advisingOnAbort, Checkpoints, identityOf, type ResumeOptions } from './checkpoints.ts';
import { clusterFileNames, clusterFiles } from './cluster-results.ts';
import { readEventFile } from './event-file.ts';
import { type ModelSummary, scoreEmbedding, summariseModel } from './model-summary.ts';
import {
  type NamedRows,
  type NodeFileOptions,
  readLabelsFor,
  readRowsFor,
  withFeatures,
} from './node-files.ts';
import { FILE_OPTIONS } from './option-names.ts';
import { modelReport, reportFiles } from './reports.ts';
import type { RunContext } from './run-context.ts';
import { claimRunFolder } from './run-folder.ts';
import type { Scores } from './score.ts';

type FitOptions = Omit<
  TgcOptions,
  'backbone' | 'start' | 'resume' | 'onCheckpoint' | keyof RunContext
>;

export interface ClusterOptions
  extends FitOptions,
    Omit<EventOptions, 'onProgress' | 'signal'>,
    NodeFileOptions,
    ResumeOptions {
  /** A name, `none`, or the path of a module. Default `htne`. */
  backbone?: string;
  /** Handed to the function that makes the backbone. */
  backboneOptions?: object;
  /** A starting embedding, in any form that `features` can have. */
  start?: string;
  /** Also write each node's share in each cluster. */
  soft?: boolean;
  /** With `labels`, also score k-means on the embedding, which is how backbones are compared. */
  scoreEmbedding?: boolean;
}

const CLUSTER_OPTIONS: OptionNames<ClusterOptions> = {
  ...TGC_OPTIONS,
  ...FILE_OPTIONS,
  backboneOptions: true,
  features: true,
  labels: true,
  soft: true,
  scoreEmbedding: true,
};

export interface ClusterSummary extends ModelSummary {
  embeddingMetrics?: Scores;
  samplesPerSecond: number;
  /** By phase, and the `total`. */
  seconds: Record<string, number>;
}

async function readInput(path: string, options: ClusterOptions, context: RunContext) {
  const { graph, layout } = await readEventFile(path, options, context);
  const labels = await readLabelsFor(graph.ids, options, context);
  const start = await readRowsFor(graph, options.start, options, context);
  return { graph: await withFeatures(graph, options, context), layout, start, labels };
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
  let [isTraining, trained] = [false, false];
  const abort = () => {
    if (trained && checkpoints) onNote?.('Training is over, so the run finishes and saves first.');
    else {
      if (isTraining && checkpoints) onNote?.('Stopping, once a checkpoint is saved.');
      controller.abort(signal?.reason);
    }
  };
  signal?.addEventListener('abort', abort);
  const fit = fitTgc(graph, {
    ...options,
    onNote,
    signal: controller.signal,
    onCheckpoint: checkpoints && ((checkpoint) => checkpoints.write(checkpoint)),
    onProgress: (progress) => {
      isTraining = progress.phase === 'training';
      trained ||= isTraining && progress.done === progress.total;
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
  checkOptions('runCluster', options, CLUSTER_OPTIONS);
  const { resume, soft } = options;
  const stopwatch = new Stopwatch();
  const continues = resume ? 'cluster' : undefined;
  const folder = await claimRunFolder({ ...options, continues }, clusterFileNames(soft));
  const backbone =
    options.backbone === NO_BACKBONE
      ? NO_BACKBONE
      : await loadBackbone(options.backbone, options.backboneOptions);
  const { graph, layout, start, labels } = await stopwatch.time('reading', () =>
    readInput(path, options, context),
  );

  const fit: TgcOptions = {
    ...pickOptions(options as FitOptions as TgcOptions, TGC_OPTIONS),
    backbone,
    start,
    resume: undefined,
  };
  const settings = resolveTgcSettings(graph, fit);
  const { meta, state } = snapshotGraph(graph);
  const input = { meta, state: start ? { ...state, start: start.data } : state };
  const identity = folder && (await identityOf(input, settings, context.signal));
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
  // A run that has got this far is worth saving.
  const signal = folder ? undefined : context.signal;
  const summary = await stopwatch.time('scoring', () => summariseModel(model, labels, signal));
  const embeddingMetrics =
    labels && options.scoreEmbedding ? await scoreEmbedding(model, labels, options) : undefined;
  const trained = summary.samples - (checkpoint?.meta.log.samples ?? 0);
  const samplesPerSecond = trained && trained / model.seconds.training;
  const results = () => ({
    ...summary,
    embeddingMetrics,
    samplesPerSecond,
    seconds: stopwatch.seconds,
  });
  if (folder) {
    const ownBackbone = !BACKBONE_NAMES.includes(options.backbone ?? 'htne');
    const featureNames = (graph.nodeFeatures as NamedRows | undefined)?.names;
    const report = await stopwatch.time('report', () =>
      reportFiles(path, modelReport(model, summary, layout, labels), context),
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
      folder.write(
        clusterFiles(model, { layout, ownBackbone, featureNames }, report, soft),
        record,
      ),
    );
  }
  return results();
}
