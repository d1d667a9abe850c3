import { checkChoice, checkInteger, checkNumber, InputError, withDefaults } from '@driftgraph/core';
import type { TemporalGraph } from '@driftgraph/temporal-graph';
import type { Backbone, Preset } from './backbone.ts';

export interface TrainingSettings {
  epochs: number;
  /** Samples in a step. An undirected event gives two. */
  batchSize: number;
  order: 'time' | 'shuffled';
  /** l: how many earlier neighbours a sample holds. */
  history: number;
  /** Q: how many negatives a sample holds. */
  negatives: number;
  /** How many samples in a row have the same negatives. More is faster, and noisier. */
  negativeSharing: number;
  /** Negatives come in proportion to degree^0.75, or evenly from the nodes that are some sample's target. */
  negativeDraw: 'degree' | 'uniform';
  learningRate: number;
  /** `linear` lowers the rate to 0 over the run. */
  schedule: 'constant' | 'linear';
}

const USUAL: TrainingSettings = {
  epochs: 5,
  batchSize: 1024,
  order: 'shuffled',
  history: 3,
  negatives: 5,
  negativeSharing: 1,
  negativeDraw: 'degree',
  learningRate: 0.01,
  schedule: 'constant',
};

const MOST_PER_SAMPLE = 100;

/** The caller's settings, then the backbone's, then the usual ones, checked. */
export function resolveSettings(
  graph: TemporalGraph,
  backbone: Backbone,
  preset: Preset,
  given: Partial<TrainingSettings>,
): TrainingSettings {
  const usual = withDefaults(USUAL, {
    order: backbone.needsTimeOrder ? 'time' : undefined,
  });
  const settings = withDefaults(usual, backbone.defaults?.(graph, preset), given);
  checkInteger('epochs', settings.epochs, 0);
  checkInteger('batchSize', settings.batchSize);
  checkChoice('order', settings.order, ['time', 'shuffled']);
  checkInteger('history', settings.history, 0, MOST_PER_SAMPLE);
  checkInteger('negatives', settings.negatives, 1, MOST_PER_SAMPLE);
  checkInteger('negativeSharing', settings.negativeSharing);
  checkChoice('negativeDraw', settings.negativeDraw, ['degree', 'uniform']);
  checkNumber('learningRate', settings.learningRate);
  checkChoice('schedule', settings.schedule, ['constant', 'linear']);
  if (backbone.needsTimeOrder && settings.order !== 'time') {
    throw new InputError(`${backbone.name} needs its events in time order: leave order unset.`);
  }
  // A batch holds both samples of an undirected event, and no more than there are.
  const perEvent = graph.directed ? 1 : 2;
  const eventsPerBatch = Math.min(Math.ceil(settings.batchSize / perEvent), graph.eventCount);
  return { ...settings, batchSize: eventsPerBatch * perEvent };
}
