import { resolveSettings } from '@driftgraph/backbone';
import { type Grouping, regroupNodes } from '@driftgraph/clustering';
import { deriveSeed, InputError, nestState, type RunOptions, Stopwatch } from '@driftgraph/core';
import { mergeGraphs, type TemporalGraph } from '@driftgraph/temporal-graph';
import type { ModelParts } from './model-parts.ts';
import { placeNewNodes } from './place-new-nodes.ts';
import { runTraining } from './training-run.ts';

export interface UpdateOptions extends RunOptions {
  /** Passes over the new events. */
  readonly epochs?: number;
  /** Default: as in the fit, and so is `learningRate`. */
  readonly batchSize?: number;
  readonly learningRate?: number;
  readonly device?: string;
}

export interface UpdateSummary {
  readonly newEvents: number;
  readonly newNodes: number;
  /** How many of the nodes known before are now in another cluster. */
  readonly moved: number;
}

const EPOCHS = 2;

/** Nothing ties a stray to any cluster, so its confidence is that of a guess until it meets another node. */
function doubtStrays(
  { confidence, centres }: Grouping,
  newStrays: number[],
  before: Grouping,
  { sources, targets }: TemporalGraph,
  added: Int32Array,
): void {
  const guess = Math.fround(1 / centres.rows);
  const strays = new Set(newStrays);
  for (const [node, share] of before.confidence.entries()) if (share === guess) strays.add(node);
  for (const event of added) {
    if (strays.has(sources[event]) === strays.has(targets[event])) continue;
    strays.delete(sources[event]);
    strays.delete(targets[event]);
  }
  for (const node of strays) confidence[node] = guess;
}

export async function updateModel(
  before: ModelParts,
  events: TemporalGraph,
  options: UpdateOptions,
): Promise<{ parts: ModelParts; summary: UpdateSummary }> {
  const { backbone, settings: fitted } = before;
  if (backbone?.name !== fitted.backbone) {
    throw new InputError(`To update this model, restore it with its backbone, ${fitted.backbone}.`);
  }
  const stopwatch = new Stopwatch();
  const { graph, added } = mergeGraphs(before.graph, events);
  const counts = { newEvents: added.length, newNodes: graph.nodeCount - before.graph.nodeCount };
  if (graph === before.graph) return { parts: before, summary: { ...counts, moved: 0 } };
  const { placed: start, strays } = placeNewNodes(before.start, graph);
  stopwatch.lap('start');

  // A memory cannot take the same event twice, or one out of turn: it has to go through them all again.
  const inOrder = backbone.needsTimeOrder;
  const epochs = options.epochs ?? (inOrder ? 1 : Math.min(EPOCHS, fitted.epochs));
  const replay = inOrder && (epochs > 1 || added[0] < before.graph.eventCount);
  const { batchSize = fitted.batchSize, learningRate = fitted.learningRate } = options;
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
  const { threads, onProgress, signal, device } = options;
  const run = { threads, onProgress, signal };
  const trained = await runTraining({
    ...run,
    graph,
    backbone,
    settings,
    start,
    device,
    ...before.grouping,
    state: nestState('encoder', before.encoderState),
    events: replay ? undefined : added,
  });
  stopwatch.lap('training');

  const { assignments } = before.grouping;
  const grouping = await regroupNodes(trained.embeddings, graph, { ...run, ...before.grouping });
  doubtStrays(grouping, strays, before.grouping, graph, added);
  stopwatch.lap('grouping');
  const moved = assignments.filter(
    (cluster, node) => cluster !== grouping.assignments[node],
  ).length;
  const parts = { ...before, ...trained, graph, start, grouping, seconds: stopwatch.phases };
  return { parts, summary: { ...counts, moved } };
}
