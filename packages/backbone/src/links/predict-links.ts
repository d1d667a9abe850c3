import { checkOptions, type Matrix, type OptionNames } from '@driftgraph/core';
import { checkMemory, resolveThreads } from '@driftgraph/kernels';
import { asGraph, type GraphInput, type TemporalGraph } from '@driftgraph/temporal-graph';
import { checkBackbone } from '../check-backbone.ts';
import {
  checkStart,
  FIT_BACKBONE_OPTIONS,
  type FitBackboneOptions,
  randomStart,
} from '../fit-backbone.ts';
import { resolveSettings, type TrainingSettings } from '../settings.ts';
import { type TrainingLog, train } from '../train.ts';
import {
  type LinkReport,
  PROTOCOL_OPTIONS,
  type ProtocolOptions,
  scoringSettings,
} from './protocol.ts';
import { scoreLinks } from './score-links.ts';
import { splitForLinks } from './time-split.ts';

export interface LinkOptions extends Omit<FitBackboneOptions, 'start'>, ProtocolOptions {
  /** Makes z⁰, and is shown only the training events. Default: random rows, as in `fitBackbone`. */
  readonly start?: (training: TemporalGraph) => Matrix | Promise<Matrix>;
}

export const LINK_OPTIONS: OptionNames<LinkOptions> = {
  ...FIT_BACKBONE_OPTIONS,
  ...PROTOCOL_OPTIONS,
};

export interface LinkResult extends LinkReport {
  readonly settings: TrainingSettings;
  readonly log: TrainingLog;
  readonly seconds: Record<'start' | 'training' | 'scoring', number>;
}

const now = () => performance.now() / 1000;

/**
 * Trains a backbone on the early events, and scores its predictions of the rest.
 *
 * @example const { test } = await predictLinks(graph, { backbone: tgn() });
 */
export async function predictLinks(events: GraphInput, options: LinkOptions): Promise<LinkResult> {
  const graph = asGraph('predictLinks', events);
  checkOptions('predictLinks', options, LINK_OPTIONS);
  const backbone = checkBackbone('predictLinks', options.backbone);
  const { preset = 'default', seed = 0, device, onProgress, signal } = options;
  const threads = resolveThreads(options.threads);
  const run = { seed, threads, onProgress, signal };
  const scoring = scoringSettings(options);
  const { split, twoSided } = splitForLinks(graph, options.split);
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
