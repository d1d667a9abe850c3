import { InputError } from '@driftgraph/core';
import type { TemporalGraph } from '@driftgraph/temporal-graph';

/** Units of time differ a thousandfold. A gap of a hundred times all that is known is no mere pause. */
const FARTHEST = 100;

/** Refuses new events whose times must be in another unit than the known ones. */
export function checkSameClock(known: TemporalGraph, more: TemporalGraph): void {
  if (more.eventCount === 0) return;
  const reach = (graph: TemporalGraph) => Math.max(Math.abs(graph.start), Math.abs(graph.end));
  const gap = Math.max(more.end - known.end, known.start - more.start);
  const ratio = Math.max(reach(more) / reach(known), reach(known) / reach(more));
  const isFar = gap > FARTHEST * known.span || (more.end < known.start && gap > known.span);
  if (!(isFar && ratio > FARTHEST && Number.isFinite(ratio))) return;
  throw new InputError(
    `The model's times run from ${known.start} to ${known.end}, and the new ones from ${more.start} to ${more.end}. They seem to be in another unit, such as milliseconds for seconds. Give them in the model's.`,
  );
}
