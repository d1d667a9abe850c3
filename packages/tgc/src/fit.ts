import type { TrainingLog } from '@driftgraph/backbone';
import { checkStart } from '@driftgraph/backbone/internal';
import { findCommunities, kmeans } from '@driftgraph/clustering';
import { averageRows } from '@driftgraph/clustering/internal';
import {
  checkOptions,
  createMatrix,
  deriveSeed,
  InputError,
  type Matrix,
  Random,
  type RunOptions,
  type State,
  Stopwatch,
} from '@driftgraph/core';
import { inSpans, openEndedPause, perform, quietPause, type Work } from '@driftgraph/core/internal';
import { node2vec } from '@driftgraph/embed';
import { resolveThreads } from '@driftgraph/kernels/internal';
import { asGraph, type GraphInput, TemporalGraph } from '@driftgraph/temporal-graph';
import { pairsOf } from '@driftgraph/temporal-graph/internal';
import { balancedWeights } from './balanced-weights.ts';
import { TgcModel } from './model.ts';
import { withoutEmbedding } from './model-parts.ts';
import {
  backboneOf,
  isWidthOpen,
  resolveTgcSettings,
  TGC_OPTIONS,
  type TgcOptions,
} from './options.ts';
import { groupAsPrinted } from './paper-grouping.ts';
import { narrowingNote, USUAL_DIMENSIONS } from './room.ts';
import type { TgcSettings } from './settings.ts';
import { SHORT_WALK, walkStart } from './start.ts';
import { runTraining } from './training-run.ts';

/** About how often building and weighing the pairs visits each event, which sets the pace of its progress. */
const PAIRING_VISITS = 30;

function resumedStart(
  graph: TemporalGraph,
  settings: TgcSettings,
  { resume }: TgcOptions,
): Matrix | undefined {
  if (!resume) return undefined;
  const { start } = resume.state;
  if (
    start.length === graph.nodeCount * settings.dimensions &&
    JSON.stringify(resume.meta.settings) === JSON.stringify(settings)
  ) {
    return createMatrix(graph.nodeCount, settings.dimensions, start);
  }
  throw new InputError('The checkpoint is of a run with other data or options.');
}

/** The communities, and a way to the start. Long walks are made only if a coarse level needs them, and are then the start too. */
async function findCommunitiesAndStart(
  graph: TemporalGraph,
  settings: TgcSettings,
  options: TgcOptions,
  run: RunOptions,
) {
  const { clusters, level, dimensions, preset } = settings;
  const resumed = resumedStart(graph, settings, options);
  const own = options.start && checkStart(graph, options.start);
  const pause = openEndedPause(run, 'pairs', PAIRING_VISITS * graph.eventCount);
  // Held until the last stage that needs them begins, so that they are built once and then freed.
  const held = [await perform(pairsOf(graph), pause)];
  const weights = preset === 'default' ? await perform(balancedWeights(graph), pause) : undefined;
  const walk = (steps?: number) => {
    const start = walkStart(graph, settings, run, { weights, steps });
    held.pop();
    return start;
  };
  let longWalks: Promise<Matrix> | undefined;
  const embedding = () => {
    longWalks ??= walk();
    return longWalks;
  };
  // A caller's own start may say nothing about communities, so it counts as features do: as far as it agrees.
  const described =
    own && !graph.nodeFeatures ? new TemporalGraph({ ...graph, nodeFeatures: own }) : graph;
  const found = await findCommunities(described, { ...run, clusters, level, embedding });
  const make = () =>
    preset === 'paper' ? node2vec(graph, { ...run, dimensions }) : (longWalks ?? walk(SHORT_WALK));
  return { found, weights, makeStart: async () => resumed ?? own ?? make() };
}

/** A random share of the events, in their order, or undefined for all. */
function* drawEvents(
  { eventCount }: TemporalGraph,
  { eventShare, seed }: TgcSettings,
): Work<Int32Array | undefined> {
  if (eventShare === 1) return undefined;
  const random = new Random(deriveSeed(seed, -2));
  const events = new Int32Array(eventCount);
  let count = 0;
  yield* inSpans(eventCount, (first, end) => {
    for (let event = first; event < end; event++)
      if (random.next() < eventShare) events[count++] = event;
  });
  return events.subarray(0, count);
}

/**
 * Finds the communities of a temporal graph by a block model, and trains the backbone's embedding
 * on them with TGC's losses. It uses no labels.
 *
 * @example
 * const model = await fitTgc(graph, { backbone: htne(), seed: 1 });
 * model.clusterOf('alice');
 */
export async function fitTgc(events: GraphInput, options: TgcOptions): Promise<TgcModel> {
  checkOptions('fitTgc', options, TGC_OPTIONS);
  const graph = asGraph('fitTgc', events);
  const settings = resolveTgcSettings(graph, options);
  const backbone = backboneOf(options);
  const { resume, onProgress, signal, device, checkpointSeconds } = options;
  const run = { seed: settings.seed, threads: resolveThreads(options.threads), onProgress, signal };
  const isPaper = settings.preset === 'paper';
  const stopwatch = new Stopwatch();
  if (!backbone) {
    const { clusters, level } = settings;
    const communities = await stopwatch.time('communities', () =>
      findCommunities(graph, { ...run, clusters, level }),
    );
    return new TgcModel({
      ...withoutEmbedding(graph),
      graph,
      settings,
      communities,
      seconds: stopwatch.phases,
    });
  }
  if (isWidthOpen(options) && settings.dimensions < USUAL_DIMENSIONS) {
    (options.onNote ?? process.emitWarning)(narrowingNote(graph, settings));
  }

  const { found, makeStart, weights } = await findCommunitiesAndStart(
    graph,
    settings,
    options,
    run,
  );
  stopwatch.lap('communities');

  const start = await makeStart();
  const { assignments, clusterCount: clusters, confidence, posteriors } = found;
  const targets = isPaper
    ? { centres: (await kmeans(start, { ...run, clusters })).centres }
    : {
        centres: await perform(
          averageRows(start, assignments, clusters, confidence),
          quietPause(signal),
        ),
        posteriors,
        weights,
      };
  stopwatch.lap('start');

  const onCheckpoint = (log: TrainingLog, state: State) =>
    options.onCheckpoint?.({ meta: { settings, log }, state: { start: start.data, ...state } });
  const trained = await runTraining({
    ...run,
    ...targets,
    graph,
    backbone,
    settings,
    start,
    ownsStart: !resume && !options.start,
    events: await perform(drawEvents(graph, settings), quietPause(signal)),
    device,
    state: resume?.state,
    log: structuredClone(resume?.meta.log),
    checkpointSeconds,
    onCheckpoint: options.onCheckpoint && onCheckpoint,
  });
  stopwatch.lap('training');

  const communities = isPaper
    ? await stopwatch.time('grouping', () => groupAsPrinted(trained.embeddings, graph, found, run))
    : found;
  return new TgcModel({
    ...trained,
    graph,
    backbone,
    settings,
    communities,
    seconds: stopwatch.phases,
  });
}
