import { type Backbone, checkStart, type TrainingLog } from '@driftgraph/backbone';
import { chooseClusterCount, MOST_AUTOMATIC_CLUSTERS } from '@driftgraph/clustering';
import { createMatrix, InputError, type Matrix, type State, Stopwatch } from '@driftgraph/core';
import { node2vec, startingEmbedding } from '@driftgraph/embed';
import { checkMemory, resolveThreads } from '@driftgraph/kernels';
import type { TemporalGraph } from '@driftgraph/temporal-graph';
import { groupResult, groupStart } from './grouping.ts';
import { TgcModel } from './model.ts';
import { resolveTgcSettings, type TgcOptions, type TgcSettings } from './options.ts';
import { epochsWorthTraining } from './stopping.ts';
import { runTraining } from './training-run.ts';

/** The sampler's records and history index. */
const BYTES_PER_SAMPLE = 36;

const otherRun = () => new InputError('The checkpoint is of a run with other data or options.');

function checkRoom(graph: TemporalGraph, backbone: Backbone, settings: TgcSettings): void {
  const { nodeCount: nodes } = graph;
  const { dimensions: width, preset, batchSize, history, negatives } = settings;
  const clusters = settings.clusters === 'auto' ? MOST_AUTOMATIC_CLUSTERS : settings.clusters;
  const table = 4 * nodes * width;
  const encoder = backbone.memory?.({ nodes, width, preset }) ?? 0;
  const targets = settings.nodeWeight > 0 ? 4 * nodes * clusters : 0;
  const gradients = 4 * batchSize * (2 + history + negatives) * width;
  checkMemory(
    Math.max(table, encoder + targets + gradients),
    table + Math.max(table, encoder) + 2 * BYTES_PER_SAMPLE * graph.eventCount,
    'Use fewer dimensions or clusters, or a smaller batch size.',
  );
}

async function findStart(
  graph: TemporalGraph,
  settings: TgcSettings,
  options: TgcOptions,
): Promise<Matrix> {
  const { resume, start, threads, onProgress, signal } = options;
  const { dimensions, seed, preset, clusters } = settings;
  if (resume) {
    if (resume.state.start.length !== graph.nodeCount * dimensions) throw otherRun();
    return createMatrix(graph.nodeCount, dimensions, resume.state.start);
  }
  if (start) return checkStart(graph, start);
  const run = { dimensions, seed, threads, onProgress, signal };
  if (preset === 'paper') return node2vec(graph, run);
  return startingEmbedding(graph, { ...run, clusters: clusters === 'auto' ? undefined : clusters });
}

/**
 * Finds the communities of a temporal graph: a starting embedding, then training of the backbone
 * with TGC's clustering losses, then a grouping of the result. It uses no labels.
 *
 * @example
 * const model = await fitTgc(graph, { backbone: htne(), clusters: 8, seed: 1 });
 * model.clusterOf('alice');
 */
export async function fitTgc(graph: TemporalGraph, options: TgcOptions): Promise<TgcModel> {
  const planned = resolveTgcSettings(graph, options);
  const { backbone, resume, onProgress, signal, device, checkpointSeconds } = options;
  const run = { seed: planned.seed, threads: resolveThreads(options.threads), onProgress, signal };
  const given = planned.clusters === 'auto' ? undefined : planned.clusters;
  checkRoom(graph, backbone, planned);
  const stopwatch = new Stopwatch();

  const start = await findStart(graph, planned, options);
  stopwatch.lap('start');

  const choice = given
    ? undefined
    : (resume?.meta.choice ?? (await chooseClusterCount(start, graph, run)));
  const clusters = given ?? choice?.clusters ?? 1;
  if (choice) stopwatch.lap('choice');

  const first = resume
    ? {
        assignments: Int32Array.from(resume.state.assignments),
        centres: createMatrix(clusters, start.columns),
      }
    : await groupStart(start, graph, planned, { ...run, clusters });
  const mayStopEarly =
    options.epochs === undefined && planned.preset === 'default' && backbone.refinesStart;
  const epochs = mayStopEarly ? epochsWorthTraining(graph, first, planned.epochs) : planned.epochs;
  const settings = { ...planned, epochs };
  if (resume && JSON.stringify(resume.meta.settings) !== JSON.stringify(settings)) throw otherRun();
  stopwatch.lap('centres');

  const onCheckpoint = (log: TrainingLog, state: State) =>
    options.onCheckpoint?.({
      meta: { settings, choice, log },
      state: { start: start.data, assignments: first.assignments, ...state },
    });
  const trained = await runTraining({
    ...run,
    graph,
    backbone,
    settings,
    start,
    ...first,
    device,
    state: resume?.state,
    log: structuredClone(resume?.meta.log),
    checkpointSeconds,
    onCheckpoint: options.onCheckpoint && onCheckpoint,
  });
  stopwatch.lap('training');

  const grouping = await groupResult(trained.embeddings, graph, settings, {
    ...run,
    clusters,
    first: options.start ? undefined : first,
  });
  stopwatch.lap('grouping');
  const seconds = stopwatch.phases;
  return new TgcModel({ ...trained, graph, backbone, settings, start, choice, grouping, seconds });
}
