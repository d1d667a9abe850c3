import { checkChoice, checkInteger, checkNumber, InputError, withDefaults } from '@driftgraph/core';
import type { TemporalGraph } from '@driftgraph/temporal-graph';
import type { Backbone, Preset } from './backbone.ts';
import type { TrainingSettings } from './training-settings.ts';

export type { TrainingSettings };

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
  checkChoice('preset', preset, ['default', 'paper']);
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
