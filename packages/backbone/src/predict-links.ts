import type { Matrix } from '@driftgraph/core';
import { checkMemory, resolveThreads } from '@driftgraph/kernels';
import { TemporalGraph } from '@driftgraph/temporal-graph';
import { checkBackbone } from './check-backbone.ts';
import { checkStart, type FitBackboneOptions, randomStart } from './fit-backbone.ts';
import {
  type ScoreLinksOptions,
  type SplitScores,
  scoreLinks,
  scoringSettings,
} from './score-links.ts';
import { resolveSettings, type TrainingSettings } from './settings.ts';
import { splitByTime } from './time-split.ts';
import { type TrainingLog, train } from './train.ts';

export interface LinkOptions extends Omit<FitBackboneOptions, 'start'>, ScoreLinksOptions {
  /** Makes z⁰, and is shown only the training events. Default: random rows, as in `fitBackbone`. */
  readonly start?: (training: TemporalGraph) => Matrix | Promise<Matrix>;
}

export interface LinkResult {
  readonly validation: SplitScores;
  readonly test: SplitScores;
  /** True if no node is both a source and a target, as with users and items. */
  readonly twoSided: boolean;
  readonly trainingEvents: number;
  readonly settings: TrainingSettings;
  readonly log: TrainingLog;
  readonly seconds: Record<'start' | 'training' | 'scoring', number>;
}

const now = () => performance.now() / 1000;

function isTwoSided({ sources, targets, nodeCount }: TemporalGraph): boolean {
  const isSource = new Uint8Array(nodeCount);
  for (const source of sources) isSource[source] = 1;
  return !targets.some((target) => isSource[target]);
}

/**
 * Trains a backbone on the first 70% of the events, and scores its predictions of the rest.
 *
 * @example const { test } = await predictLinks(graph, { backbone: tgn() });
 */
export async function predictLinks(
  graph: TemporalGraph,
  options: LinkOptions,
): Promise<LinkResult> {
  const backbone = checkBackbone('predictLinks', options.backbone);
  const { preset = 'default', seed = 0, device, onProgress, signal } = options;
  const threads = resolveThreads(options.threads);
  const run = { seed, threads, onProgress, signal };
  const scoring = scoringSettings(options);
  const twoSided = isTwoSided(graph);
  // Telling a user from an item is too easy, so two-sided events lead only to their targets.
  const split = splitByTime(twoSided ? new TemporalGraph({ ...graph, directed: true }) : graph);
  const { training } = split;
  // Training draws its negatives as scoring does, so a node's activity can be learned too.
  const { negativeDraw = 'uniform', negativeSharing = 1 } = options;
  const settings = resolveSettings(training, backbone, preset, {
    ...options,
    negativeDraw,
    negativeSharing,
  });
  const began = now();
  const start = checkStart(
    training,
    (await options.start?.(graph.slice(0, training.eventCount))) ??
      randomStart(graph.nodeCount, seed),
  );
  const bytes = backbone.memory?.({ nodes: start.rows, width: start.columns, preset }) ?? 0;
  // A copy of the state is kept while scoring.
  checkMemory(0, 2 * bytes, 'Use fewer dimensions.');
  const started = now();
  const context = { graph: training, start, settings, preset, seed, threads, device };
  const encoder = await backbone.create(context);
  try {
    const log = await train(encoder, training, { settings, ...run });
    const trained = now();
    const scores = await scoreLinks(encoder, split, { ...scoring, ...run });
    const seconds = {
      start: started - began,
      training: trained - started,
      scoring: now() - trained,
    };
    return { ...scores, twoSided, trainingEvents: training.eventCount, settings, log, seconds };
  } finally {
    encoder.dispose?.();
  }
}
