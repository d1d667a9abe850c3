import type { Backbone } from '@driftgraph/backbone';
import { resolveSettings } from '@driftgraph/backbone/internal';
import { type Communities, findChanges } from '@driftgraph/clustering';
import {
  centresOf,
  updateCommunities,
  type WeighedChange,
  withConfidence,
} from '@driftgraph/clustering/internal';
import {
  deriveSeed,
  InputError,
  nestState,
  type OptionNames,
  RUN_OPTIONS,
  type RunOptions,
  Stopwatch,
} from '@driftgraph/core';
import { perform, quietPause } from '@driftgraph/core/internal';
import { type MergedGraph, mergeGraphs, type TemporalGraph } from '@driftgraph/temporal-graph';
import { balancedWeights } from './balanced-weights.ts';
import { type ModelParts, withoutEmbedding } from './model-parts.ts';
import { placeNewNodes } from './place-new-nodes.ts';
import { checkSameClock } from './same-clock.ts';
import { NO_BACKBONE } from './settings.ts';
import { walkStart } from './start.ts';
import { runTraining } from './training-run.ts';

export interface UpdateOptions extends RunOptions {
  /** Passes over the new events. */
  readonly epochs?: number;
  /** Default: as in the fit, and so is `learningRate`. */
  readonly batchSize?: number;
  readonly learningRate?: number;
  readonly device?: string;
}

export const UPDATE_OPTIONS: OptionNames<UpdateOptions> = {
  ...RUN_OPTIONS,
  epochs: true,
  batchSize: true,
  learningRate: true,
  device: true,
};

export interface UpdateSummary {
  readonly newEvents: number;
  readonly newNodes: number;
  /** How many of the nodes known before are now in another cluster. */
  readonly moved: number;
}

const EPOCHS = 2;

/** Places the new nodes in the start, and goes on training on the new events. */
async function retrain(
  before: ModelParts,
  backbone: Backbone,
  { graph, added }: MergedGraph,
  communities: Communities,
  options: UpdateOptions,
) {
  const { settings: fitted } = before;
  const start = placeNewNodes(before.start, graph);
  // A memory cannot take the same event twice, or one out of turn: it has to go through them all again.
  const inOrder = backbone.needsTimeOrder;
  const epochs = options.epochs ?? (inOrder ? 1 : Math.min(EPOCHS, fitted.epochs));
  const replay = inOrder && (epochs > 1 || added[0] < before.graph.eventCount);
  const { batchSize = fitted.batchSize, learningRate = fitted.learningRate * fitted.eventShare } =
    options;
  const settings = {
    ...fitted,
    ...resolveSettings(graph, backbone, fitted.preset, {
      ...fitted,
      epochs,
      batchSize,
      learningRate,
    }),
    seed: deriveSeed(options.seed ?? fitted.seed, graph.eventCount) >>> 0,
  };
  const { assignments, clusterCount, confidence, posteriors } = communities;
  const { threads, onProgress, signal, device } = options;
  return runTraining({
    graph,
    backbone,
    settings,
    start,
    ownsStart: start !== before.start,
    centres: centresOf(start, assignments, clusterCount, confidence),
    ...(fitted.preset === 'default' && {
      posteriors,
      weights: await perform(balancedWeights(graph), quietPause(signal)),
    }),
    state: nestState('encoder', before.encoderState),
    events: replay ? undefined : added,
    device,
    threads,
    onProgress,
    signal,
  });
}

export async function updateModel(
  before: ModelParts,
  events: TemporalGraph,
  options: UpdateOptions,
): Promise<{ parts: ModelParts; summary: UpdateSummary; changes: WeighedChange[] }> {
  const { backbone, settings } = before;
  if ((backbone?.name ?? NO_BACKBONE) !== settings.backbone) {
    throw new InputError(
      `To update this model, restore it with its backbone, ${settings.backbone}.`,
    );
  }
  checkSameClock(before.graph, events);
  const stopwatch = new Stopwatch();
  const merged = mergeGraphs(before.graph, events);
  const { graph } = merged;
  const counts = {
    newEvents: merged.added.length,
    newNodes: graph.nodeCount - before.graph.nodeCount,
  };
  if (graph === before.graph)
    return { parts: before, summary: { ...counts, moved: 0 }, changes: [] };

  const { threads, onProgress, signal, seed = settings.seed } = options;
  const run = { seed, threads, onProgress, signal };
  const embedding = backbone && (() => walkStart(graph, settings, run));
  const communities = await updateCommunities(merged, before.communities, {
    ...run,
    clusters: settings.clusters,
    level: settings.level,
    embedding,
  });
  stopwatch.lap('communities');

  const trained = backbone
    ? await retrain(before, backbone, merged, communities, options)
    : withoutEmbedding(graph);
  stopwatch.lap('training');

  const { assignments: known } = before.communities;
  const moved = known.filter((cluster, node) => cluster !== communities.assignments[node]).length;
  const changes = withConfidence(
    findChanges(known, communities.assignments),
    before.communities,
    communities,
  );
  const parts = { ...before, ...trained, graph, communities, seconds: stopwatch.phases };
  return { parts, summary: { ...counts, moved }, changes };
}
