// What a fit needs of memory, and the widest embedding that it leaves room for.
import type { Backbone } from '@driftgraph/backbone';
import { SLOTS, searchMemory } from '@driftgraph/clustering/internal';
import { formatCount } from '@driftgraph/core';
import { LANDMARKS, landmarkPmiMemory } from '@driftgraph/embed/internal';
import { checkMemory, memoryShortage } from '@driftgraph/kernels/internal';
import type { TemporalGraph } from '@driftgraph/temporal-graph';
import type { TgcSettings } from './settings.ts';

export const USUAL_DIMENSIONS = 128;
const NARROWER = [96, 64, 48, 32, 16];
/** The history index, the events' weights and the sampler. */
const BYTES_PER_SAMPLE = 16;

/** The bytes in the kernels' memory, and outside it. */
function bytesOf(
  graph: TemporalGraph,
  backbone: Backbone,
  settings: TgcSettings,
): [number, number] {
  const { nodeCount: nodes } = graph;
  const { dimensions: width, preset, clusters, batchSize, history, negatives } = settings;
  const table = 4 * nodes * width;
  const encoder = backbone.memory?.({ nodes, width, preset }) ?? 0;
  const targets = 8 * nodes * (preset === 'paper' && clusters !== 'auto' ? clusters : SLOTS);
  const gradients = 4 * batchSize * (2 + history + negatives) * width;
  const [searchHeap, search] = searchMemory(graph);
  const [startHeap, start] = landmarkPmiMemory(graph, settings.landmarks ?? LANDMARKS, width);
  // A coarse level is drawn on the start, and by k-means, while the search still holds its network.
  return [
    Math.max(searchHeap + Math.max(startHeap, table), encoder + targets + gradients),
    search +
      Math.max(start, table + Math.max(table, encoder)) +
      2 * BYTES_PER_SAMPLE * graph.eventCount,
  ];
}

/**
 * The same settings if they fit in memory. Otherwise the start gets no more landmarks than columns
 * and, if the width is open, the embedding is the widest that fits. Throws if none does.
 */
export function fitInMemory(
  graph: TemporalGraph,
  backbone: Backbone,
  settings: TgcSettings,
  isWidthOpen: boolean,
): TgcSettings {
  const widths = isWidthOpen
    ? NARROWER
    : [settings.dimensions].filter((width) => width < LANDMARKS);
  const choices = [
    settings,
    ...widths.map((width) => ({ ...settings, dimensions: width, landmarks: width })),
  ];
  const fits = (each: TgcSettings) => !memoryShortage(...bytesOf(graph, backbone, each));
  const chosen = choices.find(fits) ?? choices[choices.length - 1];
  const remedy = isWidthOpen
    ? `That is with only ${chosen.dimensions} dimensions. Use no backbone (--backbone none).`
    : 'Use fewer dimensions, a smaller batch size, or no backbone.';
  checkMemory(...bytesOf(graph, backbone, chosen), remedy);
  return chosen;
}

export const narrowingNote = ({ nodeCount }: TemporalGraph, { dimensions }: TgcSettings): string =>
  `The embedding has ${dimensions} dimensions, as ${USUAL_DIMENSIONS} for ${formatCount(nodeCount)} nodes would not fit in memory.`;
