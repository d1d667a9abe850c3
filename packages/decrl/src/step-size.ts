import type { Timeline } from '@driftgraph/forecast/internal';
import { checkMemory } from '@driftgraph/kernels';
import { MOST_ANALOGUES } from './analogues.ts';
import { MOST_FACTS } from './encoder/window.ts';
import { presetOf } from './presets.ts';
import type { Settings } from './settings.ts';

/** The most values in any table that has a row for each query. */
const MOST_CELLS = 2 ** 23;
/** About how many copies a step holds, with gradients and Adam's moments. */
const COPIES = { baseTable: 12, windowRow: 30, queryTable: 16 };

/** The most queries in a step. Refuses sizes whose steps cannot fit in memory. */
export function queriesPerStep(
  { graph, offsets, relationCount }: Timeline,
  settings: Settings,
): number {
  const { dimensions, kernels, window, layers, task, clusters } = settings;
  const { corrects } = presetOf(settings);
  const scoresAll = task === 'entity' && !corrects;
  const inner = corrects ? MOST_ANALOGUES : dimensions * kernels;
  const widest = Math.max(inner, 2 * relationCount, scoresAll ? graph.nodeCount : 0);
  const queries = Math.max(Math.min(settings.batchSize, Math.floor(MOST_CELLS / widest)), 2);

  const largest = offsets.reduce((most, end, t) => Math.max(most, end - (offsets[t - 1] ?? 0)), 0);
  const active = Math.min(largest, 2 * MOST_FACTS) / 2;
  const entities = scoresAll || settings.fitAll ? graph.nodeCount : queries + (window * active) / 2;
  const rows = Math.min(entities, graph.nodeCount) + 2 * relationCount + clusters ** 2;
  const values =
    COPIES.baseTable * dimensions * (graph.nodeCount + inner) +
    (COPIES.windowRow + 4 * layers) * window * rows * dimensions +
    COPIES.queryTable * Math.min(queries, largest) * widest;
  checkMemory(4 * values, 0, 'Use the default preset, fewer dimensions or a shorter window.');
  return queries;
}
